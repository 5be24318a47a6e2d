# Lines and inline frames of every instruction, against addr2line -i.
use strict;
use warnings;
use Binaries   qw(addr2line build_frameless can_build instructions look_up need_programs);
use File::Copy qw(cp);
use File::Path qw(make_path);
use Tally      qw(have_program output_of spew);
use Test::More;

need_programs(qw(cc addr2line nm objcopy objdump));

my @functions = qw(main outer aligned middle leaf_work compare);

# binutils 2.40 misreads the file numbers and range lists of DWARF 5, so LLVM's judges that.
my ($llvm) = grep { have_program($_) } 'llvm-addr2line', map { "llvm-addr2line-$_" } 14 .. 22;

# The two tools differ on the file of an instruction that has no line.
sub known_lines {
    my @answers = @_;
    return [ map { s/ \S*:0\b/ ?/gr } @answers ];
}

my @builds = (
    [ 'addr2line', 'gcc',   '-gdwarf-4' ],
    [ 'addr2line', 'gcc',   '-gdwarf-3', '-gz', '-no-pie' ],
    [ 'addr2line', 'clang', '-gdwarf-4' ],
    [ $llvm,       'gcc',   '-gdwarf-5' ],
    [ $llvm,       'gcc',   '-gdwarf-5', '-flto' ],
    [ $llvm,       'clang', '-gdwarf-5' ],
    [ $llvm,       'clang', '-gdwarf-5', '-gdwarf64', '-ffunction-sections' ],
);
for my $build (@builds) {
    my ( $judge, @compiler ) = @{$build};
  SKIP: {
        skip 'needs llvm-addr2line',        2 if !$judge;
        skip "cannot build with @compiler", 2 if !can_build(@compiler);
        my $binary = build_frameless( 'program', @compiler );
        my @at     = instructions( $binary, @functions );
        my @lines  = look_up( 'lines', $binary, \@at );
        is_deeply known_lines(@lines), known_lines( addr2line( $judge, $binary, \@at ) ),
          "@compiler agrees with $judge";
        ok scalar( grep { /^stir \S+frameless\.c:\d+\tleaf_work / } @lines ),
          'and stir is inlined into leaf_work';
    }
}

subtest 'a function that the linker dropped' => sub {
    my $unused = "volatile int v;\nvoid unused(void) {\n" . "v = v * 3 + 1;\n" x 3000 . "}\n";
    spew( 'dropped.c', $unused, "#line 90000\nint main(void) { v++; v *= 7; return v / 3; }\n" );
    output_of( qw(cc -g -fPIE -pie -ffunction-sections -o dropped dropped.c), '-Wl,--gc-sections' );
    my %answers =
      map { s/ .*:/:/r => 1 } look_up( 'lines', 'dropped', [ instructions( 'dropped', 'main' ) ] );
    is_deeply [ keys %answers ], ['main:90000'],
      'lends no line to the code that took its addresses';
};

subtest 'DWARF that dwz has shared out' => sub {
    plan skip_all => 'needs dwz' if !have_program('dwz');
    my $binary   = build_frameless( 'one', 'cc', '-gdwarf-4' );
    my @at       = instructions( $binary, 'leaf_work' );
    my @expected = addr2line( 'addr2line', $binary, \@at );
    cp( $binary, 'two' );
    output_of(qw(dwz -m common.debug one two));
    is_deeply [ look_up( 'lines', $binary, \@at ) ], \@expected, 'reads as before';

    make_path('moved');
    rename 'common.debug', 'moved/common.debug';
    build_frameless( $_, 'cc', '-gdwarf-4', '-Dstir=whisk' ) for qw(three four);
    output_of(qw(dwz -m common.debug three four));
    is_deeply [ look_up( 'lines', $binary, \@at ) ], [ ('leaf_work ?:0') x @at ],
      'gives no lines beside the shared file of another build';
    is_deeply [ look_up( 'lines', $binary, \@at, 'moved' ) ], \@expected,
      'and finds its own by build ID';
};

done_testing;
