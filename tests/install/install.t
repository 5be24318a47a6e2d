# Installing as a user would: from the tarball and from a clone, with the sources then removed.
use strict;
use warnings;
use Cwd qw(getcwd);
use File::Path qw(remove_tree);
use Tally qw(have_program output_of run slurp source_path spew);
use Test::More;

plan skip_all => "$_ is not installed" for grep { !have_program($_) } qw(pkg-config g++);

# Nothing may come from the build that the other tests use, or from the make that runs this one.
local $ENV{PATH} = $ENV{PATH} =~ s/^[^:]*://r;
delete local @ENV{qw(MAKEFLAGS MAKELEVEL MFLAGS)};

my $here = getcwd;
my ($version) = slurp( source_path('libfmt/tally.h') ) =~ /TALLY_VERSION "(.+)"/;
my $jobs = output_of(qw(getconf _NPROCESSORS_ONLN)) + 0;

sub make_in {
    my ( $folder, @arguments ) = @_;
    return output_of( 'make', '-s', "-j$jobs", '-C', $folder, @arguments );
}

sub files_under {
    my ($folder) = @_;
    return [ sort split /\n/, output_of( 'find', $folder, qw(! -type d -printf %P\n) ) ];
}

sub does_the_main_job {
    my ( $prefix, $origin ) = @_;
    my $tally = "$prefix/bin/tally";
    my $made  = run( $tally, qw(record --force -o job.tally -- ls /) );
    is( $made->{exit}, 0, "tally installed from $origin records" );
    like( output_of( $tally, qw(csv --table runs job.tally) ), qr{,ls /,.*,complete,0,}, 'and reads' );
    return;
}

subtest 'from the tarball' => sub {
    make_in( source_path(q{.}), "BUILD=$here/dist", 'dist' );
    output_of( qw(tar -xzf), "dist/tally-$version.tar.gz" );
    my $sources = "tally-$version";

    # A header that stops the compiler stands in for each that a converter must not need.
    output_of(qw(mkdir -p absent/linux absent/elfutils));
    spew( "absent/$_", "#error not here\n" )
      for qw(linux/perf_event.h libelf.h gelf.h elf.h elfutils/libdw.h zstd.h);
    make_in( $sources, "CPPFLAGS=-I$here/absent", 'CFLAGS=-O0', 'converters' );
    unlike( output_of( 'ldd', glob "$sources/build/bin/*" ),
        qr/libelf|libdw|zstd/, 'the converters build and run without elfutils or zstd' );
    my $refused = run( qw(make -C), $sources, "CPPFLAGS=-I$here/absent" );
    like( $refused->{err}, qr/missing: \S*libelf\S+ \S+ libzstd/, 'plain make names what is missing' );

    make_in( $sources, 'CFLAGS=-O0', 'LDFLAGS=-Wl,-z,now' );
    my $built = spew( 'built', q{} );
    make_in( $sources, "PREFIX=$here/prefix", 'install' );
    is( output_of( 'find', $sources, '-newer', $built ), q{}, 'installing leaves a built tree alone' );
    like( output_of(qw(readelf -d prefix/bin/tally-record)), qr/BIND_NOW|NOW/, 'LDFLAGS is honoured' );

    make_in( $sources, "DESTDIR=$here/stage", 'PREFIX=/opt/t', 'install' );
    is_deeply( files_under('stage/opt/t'), files_under('prefix'), 'DESTDIR stages the same files' );
    like( slurp('stage/opt/t/lib/pkgconfig/tally.pc'), qr{^prefix=/opt/t$}m, 'for the real prefix' );
    make_in( $sources, "DESTDIR=$here/stage", 'PREFIX=/opt/t', 'uninstall' );
    is_deeply( files_under('stage'), [], 'uninstall removes every file' );

  SKIP: {
        skip 'dpkg-dev is not installed', 2 if !have_program('dpkg-shlibdeps');
        make_in( $sources, 'deb' );
        my ($package) = glob "$sources/build/tally_${version}_*.deb";
        like( output_of( qw(dpkg-deb -f), $package, 'Depends' ), qr/libcsv.*libdw/,
            'the Debian package depends on its libraries' );
        output_of( qw(dpkg-deb -x), $package, 'unpacked' );
        is( output_of(qw(unpacked/usr/bin/tally --version)), "tally $version\n", 'and runs' );
    }
    remove_tree($sources);
    does_the_main_job( 'prefix', 'the tarball' );
};

subtest 'from a clone' => sub {
    plan skip_all => 'this is not a git checkout' if !-e source_path('.git') || !have_program('git');
    output_of( qw(git clone -q), 'file://' . source_path(q{}), 'clone' );
    make_in( 'clone', "PREFIX=$here/cloned", 'CFLAGS=-O0', 'install' );
    remove_tree('clone');
    does_the_main_job( 'cloned', 'a clone' );
};

subtest 'the library' => sub {
    local $ENV{PKG_CONFIG_PATH} = "$here/prefix/lib/pkgconfig";
    local $ENV{LD_LIBRARY_PATH} = "$here/prefix/lib";
    my $examples = 'prefix/share/doc/tally/libfmt/examples';
    my @shared   = split q{ }, output_of(qw(pkg-config --cflags --libs tally));
    my @static   = ( '-static', split q{ }, output_of(qw(pkg-config --static --cflags --libs tally)) );
    my @strict   = qw(-Wall -Wextra -Wpedantic -Werror);
    my %builds   = (
        'C'          => [ qw(cc -std=c99),          @strict, "$examples/read.c", @shared ],
        'C++'        => [ qw(g++ -std=c++11 -xc++), @strict, "$examples/read.c", @shared ],
        'C, static,' => [ 'cc',                     @strict, "$examples/read.c", @static ],
    );
    for my $language ( sort keys %builds ) {
        output_of( @{ $builds{$language} }, qw(-o read) );
        is(
            output_of( './read', source_path('testdata/good-example.tally'), 'work' ),
            "page-faults: counter at 250, 2 samples\n2 samples in work\n",
            "the example built as $language reads a recording"
        );
    }
    like( output_of(qw(readelf -d prefix/lib/libtally.so)), qr/soname: \[libtally[.]so[.]1\]/,
        'the shared library has its soname' );

    output_of( 'cc', @strict, "$examples/write.c", @shared, qw(-o write) );
    output_of(qw(./write sort.tally));
    my @totals = output_of(qw(prefix/bin/tally csv --table totals sort.tally)) =~ /,comparisons,,(\d+),exact,/g;
    is( scalar( grep { $_ >= 9_999 } @totals ), 5, 'the harness writes five runs with exact totals' );
};

subtest 'the manual' => sub {
    my @commands = map { s{.*/}{}r } glob 'prefix/bin/*';
    is_deeply( [ grep { !-s "prefix/share/man/man1/$_.1" } @commands ], [], 'every command has a man page' );
  SKIP: {
        skip 'man is not installed', 2 if !have_program('man');
        my $format = output_of( qw(man -M), "$here/prefix/share/man", qw(5 tally) );
        like( $format, qr/Sync\s+marker/,  'the format is in section 5' );
        like( $format, qr/modulo\s+2\S64/, 'where a power of two keeps its caret' );
    }
  SKIP: {
        skip 'python3 is not installed', 1 if !have_program('python3');
        is(
            output_of(qw(python3 prefix/share/doc/tally/spec/reader job.tally)),
            output_of(qw(prefix/bin/tally dump job.tally)),
            'the Python reader works where it is installed'
        );
    }
    my $complete = 'source prefix/share/bash-completion/completions/tally; COMP_CWORD=2; '
      . 'COMP_WORDS=(tally record --call-g); _tally prefix/bin/tally --call-g record; echo $COMPREPLY';
    is( output_of( qw(bash -c), $complete ), "--call-graph\n", 'bash completes an option' );
};

done_testing;
