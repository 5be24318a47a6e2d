# Function names from ELF files, against what binutils says of the same files.
use strict;
use warnings;
use Binaries   qw(build_frameless build_id can_build look_up need_programs symbols);
use File::Copy qw(cp);
use File::Path qw(make_path);
use Tally      qw(output_of spew);
use Test::More;

need_programs(qw(cc nm objcopy objdump readelf strip));

my @functions = qw(main outer aligned middle leaf_work compare);
my $program   = build_frameless( 'program', 'cc' );
my $symbols   = symbols($program);
my @starts    = map { $symbols->{$_}{start} } @functions;
my @ends      = map { $symbols->{$_}{start} + $symbols->{$_}{size} - 1 } @functions;
my @unnamed   = (q{?}) x @functions;

sub names {
    my ( $binary, @folders ) = @_;
    return [ look_up( 'names', $binary, \@starts, @folders ) ];
}

is_deeply names($program),                          \@functions, 'a function begins where nm says';
is_deeply [ look_up( 'names', $program, \@ends ) ], \@functions, 'and reaches to its last byte';

for my $name (@functions) {
    output_of( 'objcopy', "--strip-symbol=$name", $program, 'gap' );
    is_deeply names('gap'), [ map { $_ eq $name ? q{?} : $_ } @functions ],
      "without its symbol, $name takes no neighbour's name";
}

my $exporting = build_frameless( 'exporting', 'cc', '-rdynamic' );
my @exported  = map { symbols($exporting)->{$_}{start} } qw(main outer);
output_of( 'strip', $exporting );
is_deeply [ look_up( 'names', $exporting, \@exported ) ], [ 'main', q{?} ],
  'a stripped program still names what it exports, and only that';

subtest 'aliases' => sub {
    spew( 'aliases.c', <<'END' );
#define ALIAS(of) __attribute__((alias(of)))
int __libc_put(int x) { return x + 1; }
int put(int) __attribute__((weak)) ALIAS("__libc_put");
int put64(int) __attribute__((weak)) ALIAS("__libc_put");
static int internal_get(int x) { return x + 2; }
int get(int) ALIAS("internal_get");
int release(int x) { return x + 3; }
int old_release(int) ALIAS("release");
__asm__(".symver old_release, rel@OLD");
END
    spew( 'versions', "OLD { global: rel; }; NEW { global: *put*; get; release; local: *; };\n" );
    output_of( qw(cc -shared -fPIC -o aliases.so aliases.c), '-Wl,--version-script=versions' );
    my @chosen = qw(put get release);
    my @at     = map { symbols('aliases.so')->{$_}{start} } @chosen;
    is_deeply [ look_up( 'names', 'aliases.so', \@at ) ], \@chosen, 'the public name wins';
    output_of( 'strip', 'aliases.so' );
    is_deeply [ look_up( 'names', 'aliases.so', \@at ) ], \@chosen, 'also when stripped';
};

subtest 'debug files' => sub {
    make_path(qw(alone linked/.debug loose/deep/down other));
    output_of( 'objcopy', '--only-keep-debug', '--compress-debug-sections', $program, 'names.dbg' );
    output_of( 'objcopy', '--strip-all',       '--add-gnu-debuglink=names.dbg', $program, "$_/app" )
      for qw(alone linked);
    is_deeply names('alone/app'), \@unnamed, 'a stripped program alone has no names';

    cp( 'names.dbg', 'linked/.debug/names.dbg' );
    is_deeply names('linked/app'), \@functions, 'its debuglink leads to them';

    my ( $head, $rest ) = build_id($program) =~ /(..)(.*)/;
    make_path( "system/.build-id/$head", "perf/.build-id/$head/$rest" );
    cp( 'names.dbg', "system/.build-id/$head/$rest.debug" );
    cp( $program,    "perf/.build-id/$head/$rest/elf" );
    cp( 'names.dbg', 'loose/deep/down/anything' );
    is_deeply names( 'alone/app', $_ ), \@functions, "so does its build ID, in a $_ folder"
      for qw(system perf loose);

    build_frameless( 'linked/.debug/names.dbg', 'cc', '-Douter=renamed' );
    is_deeply names('linked/app'), \@unnamed, 'the debug file of another build is refused';

    my $bare = build_frameless( 'bare', 'cc', '-Wl,--build-id=none' );
    my @at   = ( symbols($bare)->{outer}{start} );
    output_of( 'objcopy', '--only-keep-debug', $bare,                          'bare.dbg' );
    output_of( 'objcopy', '--strip-all',       '--add-gnu-debuglink=bare.dbg', $bare );
    is_deeply [ look_up( 'names', $bare, \@at ) ], ['outer'],
      'without a build ID, a checksum will do';
    build_frameless( 'bare.dbg', 'cc', '-Wl,--build-id=none', '-Douter=renamed' );
    is_deeply [ look_up( 'names', $bare, \@at ) ], [q{?}], 'and a wrong checksum will not';
};

my @plt_builds = (
    [ q{},                  '-Wl,-z,lazy' ],
    [ q{},                  '-no-pie' ],
    [ q{},                  '-Wl,-z,now' ],
    [ q{},                  '-fcf-protection', '-Wl,-z,ibtplt' ],
    [ q{},                  '-fuse-ld=gold' ],
    [ q{},                  '-fuse-ld=lld' ],
    [ 'aarch64-linux-gnu-', '-pie' ],
    [ 'aarch64-linux-gnu-', '-no-pie', '-Wl,-z,force-bti,-z,pac-plt' ],
);
for my $build (@plt_builds) {
    my ( $prefix, @flags ) = @{$build};
  SKIP: {
        skip "${prefix}gcc cannot build with @flags", 1 if !can_build( "${prefix}gcc", @flags );
        my $binary = build_frameless( 'stubs', "${prefix}gcc", @flags );
        my %stubs  = output_of( "${prefix}objdump", '-d', $binary ) =~ /^(\w+) <(\w+\@plt)>:/mg;
        skip "objdump names no stub under @flags", 1 if !%stubs;
        my @at = sort keys %stubs;
        is_deeply [ look_up( 'names', $binary, [ map { ( hex, 5 + hex ) } @at ] ) ],
          [ map { ( $_, $_ ) } @stubs{@at} ],
          "PLT stubs are named as objdump does: ${prefix}gcc @flags";
    }
}

done_testing;
