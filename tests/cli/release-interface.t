# A program written against a release keeps working: lines may join the interface, but none may go.
use strict;
use warnings;
use Interface;
use Tally qw(build_path source_path tally output_of slurp spew);
use Test::More;

my @now      = Interface::all();
my %is_there = map { $_ => 1 } @now;
my @released = split /\n/, slurp( source_path('testdata/v1/interface.txt') );
for my $kind (qw(symbol macro enum struct function option column json)) {
    my @promised = grep { /\A$kind / } @released;
    is_deeply [ @promised ? grep { !$is_there{$_} } @promised : 'none is listed' ], [],
      "every $kind line of release 1.0 still holds";
}

my @declared = sort map { /\Afunction (?!typedef).*?(\w+)[(]/ } @now;
is_deeply [ sort map { /\Asymbol (\w+)/ } @now ], \@declared,
  'the shared library exports what tally.h declares, and nothing else';
my $archive = output_of( qw(nm --extern-only --defined-only), build_path('lib/libtally.a') );
is_deeply [ sort $archive =~ /^\S+ T (\w+)$/mg ], \@declared, 'and so does the static one';

my ( $demo, $runs ) = map { source_path("testdata/v1/$_.tally") } qw(demo runs);
my $cut = spew( 'cut.tally', substr slurp($demo), 0, -1 );
spew( 'not-executable', q{} );
my @recording = qw(record -q -n --force -o out.tally --);
my @statuses  = (
    [ 0,   'done',                  'stat', $demo ],
    [ 1,   'failed',                'stat', 'missing.tally' ],
    [ 2,   'usage',                 'stat', '--no-such-option' ],
    [ 3,   'damaged or incomplete', 'stat', $cut ],
    [ 4,   'a regression', qw(compare -e page-faults --fail-above 5% --group build), $runs ],
    [ 7,   'the workload\'s own',      @recording, 'sh', '-c', 'exit 7' ],
    [ 143, 'the workload\'s signal',   @recording, 'sh', '-c', 'kill -TERM $$' ],
    [ 125, 'the recorder failed',      qw(record -n -o missing/out.tally -- true) ],
    [ 126, 'the command cannot run',   @recording, './not-executable' ],
    [ 127, 'the command is not found', @recording, './missing' ],
);

for my $case (@statuses) {
    my ( $status, $meaning, @command ) = @{$case};
    is tally(@command)->{exit}, $status, "exit status $status: $meaning";
}

done_testing;
