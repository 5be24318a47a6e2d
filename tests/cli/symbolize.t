# tally symbolize, on composed recordings of a program whose addresses binutils gives.
use strict;
use warnings;
use Binaries   qw(addr2line build_frameless build_id instructions need_programs symbols);
use File::Copy qw(cp);
use File::Path qw(make_path);
use Recording  qw(recording);
use Tally      qw(csv_rows output_of slurp spew tally);
use Test::More;

need_programs(qw(cc addr2line nm objcopy objdump readelf));

make_path(qw(debug elsewhere));
my $program = build_frameless( 'program', 'cc', '-gdwarf-4', '-no-pie' );
my $id      = build_id($program);
my $symbols = symbols($program);
output_of( 'objcopy', '--only-keep-debug', $program, 'debug/some-name' );

my @in_leaf    = instructions( $program, 'leaf_work' );
my @judged     = addr2line( 'addr2line', $program, \@in_leaf );
my ($stirring) = grep { $judged[$_] =~ /^stir / } 0 .. $#judged;
my ( $file, $line ) = $judged[$stirring] =~ /^stir (\S+):(\d+)/;

# A return address just past the end of outer, then an address in stir, inlined into leaf_work.
sub record_of {
    my ( $name, %module ) = @_;
    my %common = ( function => q{}, build_id => $id, module => '/gone/app', %module );
    my $base   = delete $common{base} // 0;
    my $after  = $symbols->{outer}{start} + $symbols->{outer}{size};
    my @stack  = (
        { %common, offset => $after - $base, return => 1 },
        { %common, offset => $in_leaf[$stirring] - $base }
    );
    return recording( $name, { samples => [ { stack => \@stack, repeat => 3 } ] } );
}

sub symbolize { my @arguments = @_; return tally( qw(symbolize --force -o out.tally), @arguments ) }
sub folded    { return output_of(qw(tally folded --annotate out.tally)) }
my $named   = "prog;outer;leaf_work;stir_[i] 3\n";
my $unnamed = "prog;[app];[app] 3\n";

record_of('far.tally');
my $ran = symbolize(qw(far.tally --debug-dir elsewhere --debug-dir debug));
is $ran->{exit}, 0,      'a recording from another machine is symbolized';
is folded(),     $named, 'its names and inline frames come from the debug file alone';
my ($row) = csv_rows('out.tally');
is "$row->{file}:$row->{line}", "$file:$line", 'its line is that of addr2line';
like $ran->{err}, qr{^/gone/app +2 +0 +2 +2 +debug/some-name$}m, 'the report says what was found';
is_deeply [ csv_rows(qw(--table totals out.tally)) ], [ csv_rows(qw(--table totals far.tally)) ],
  'the run keeps its ID and totals';

symbolize(qw(out.tally --debug-dir debug));
is folded(), $named, 'symbolizing again, in place, doubles no inline frame';
symbolize('out.tally');
is folded(), $named, 'finding nothing takes nothing away';
output_of( 'objcopy', '--strip-debug', $program, 'elsewhere/app' );
symbolize(qw(out.tally --debug-dir elsewhere));
is folded(), $named, 'nor does finding only symbols';

$ran = symbolize('far.tally');
is folded(), $unnamed, 'without the file, addresses stay unnamed';
like $ran->{err}, qr/not found.*$id.*--debug-dir/s, 'and the report gives the build ID to look for';

record_of( 'near.tally', module => 'app' );
cp( $program, 'app' );
symbolize('near.tally');
is folded(), $named, 'the recorded path is tried';
build_frameless( 'app', 'cc', '-no-pie', '-Douter=never_ran' );
$ran = symbolize('near.tally');
is folded(), $unnamed, 'a rebuilt program lends no name';
like $ran->{err}, qr/^app .*refused/m, 'and is said to be refused';

record_of( 'anonymous.tally', module => 'program', build_id => q{} );
like symbolize('anonymous.tally')->{err}, qr/no build ID/, 'a module without a build ID is left';

my ($base) = map { hex } output_of( 'readelf', '-lW', $program ) =~ /LOAD +0x0+ (0x\w+)/;
record_of( 'offsets.tally', offset_kind => 2, base => $base );
like symbolize(qw(offsets.tally --debug-dir debug))->{err}, qr/binary is needed too/,
  'a debug file alone cannot place file offsets';
is folded(), $unnamed, 'so it names none';
symbolize(qw(offsets.tally --debug-dir debug --debug-dir elsewhere));
is folded(),                                    $named, 'with the binary beside it, it can';
is hex( ( csv_rows('out.tally') )[0]{offset} ), $in_leaf[$stirring], 'they become ELF addresses';

spew( 'cut.tally', slurp('far.tally'), substr slurp('near.tally'), 0, -10 );
is symbolize('cut.tally')->{exit},                        3, 'a cut input exits 3';
is tally(qw(symbolize far.tally))->{exit},                2, '-o is required';
is tally(qw(symbolize far.tally -o near.tally))->{exit},  1, 'an existing output is refused';
is symbolize(qw(far.tally --debug-dir misspelt))->{exit}, 1, 'so is a folder that is not there';

done_testing;
