# The static flame graph.
use strict;
use warnings;
use Recording qw(recording);
use Tally qw(tally run output_of spew have_program);
use Test::More;

my $hostile = qq{</text><script>"&\e\xff\xef\xbf\xbf};
recording(
    'recording.tally',
    {
        command => [$hostile],
        events  => [ { name => 'page-faults', period => 10, value => 20_000, lost_samples => 1000 } ],
        samples => [
            { stack => 'main;print;alloc',   repeat => 250 },
            { stack => 'main;parse;alloc',   repeat => 500 },
            { stack => [ 'main', $hostile ], repeat => 250 }
        ]
    }
);

# Frames with ordinary names, as "name left-right row" in tenths of the width, root first.
sub frames {
    my @arguments = @_;
    my $picture   = output_of( qw(tally svg --width 1024), @arguments );
    my ( @frames, $foot );
    while ( $picture =~ /<title>([\w\[\] ]+) \(.*?<rect x="(.*?)" y="(.*?)" width="(.*?)"/g ) {
        $foot //= $3;
        push @frames, sprintf '%s %.0f-%.0f %d', $1, ( $2 - 12 ) / 10, ( $2 + $4 - 11 ) / 10,
          ( $foot - $3 ) / 17;
    }
    return join ', ', @frames;
}

is frames(),
  'all 0-100 0, prog 0-100 1, main 0-100 2, parse 0-50 3, alloc 0-50 4, print 75-100 3, alloc 75-100 4',
  'frames stand on their callers, as wide as their shares, widest first';
like frames('--bottom-up'), qr/^all 0-100 0, alloc 0-75 1, parse 0-50 2, main 0-50 3, prog 0-50 4, print 50-75 2/,
  'bottom-up, callers stand on their callees';
like frames('--gaps'), qr/prog 0-50 1, .*, \[lost\] 50-100 1$/, 'gaps make up the true total';

my $picture = output_of(qw(tally svg));
like $picture, qr/1,000 samples cover 50.0% of the true total, 20,000/, 'the caption gives the coverage';
like $picture, qr/parse \(500 samples, 5,000 page-faults, 50.0%\)/, 'a tooltip has samples and events';
unlike $picture, qr/<script|[^\n -~]/, 'a hostile name stays text';
SKIP: {
    skip 'no python3 to parse XML', 1 if !have_program('python3');
    is run( 'python3', '-c', 'import sys, xml.dom.minidom as x; x.parse(sys.argv[1])',
        spew( 'flame.svg', $picture ) )->{err}, q{}, 'and the picture is well-formed XML';
}

like output_of( qw(tally svg --time), '0,0.1' ), qr/whose true total is unknown/,
  'under a filter there is no true total';
is tally(qw(svg --gaps --cpu 0))->{exit}, 2, 'and so there are no gaps';

recording( 'recording.tally',
    { samples => [ { stack => 'wide', repeat => 9000 }, map { { stack => "f$_" } } 1 .. 1000 ] } );
like frames(), qr/wide 0-90 2, \[smaller frames\] 90-100 2$/, 'frames too narrow to see are merged';

recording( 'two.tally', map { { command => [$_], samples => [ {} ] } } qw(one other) );
like output_of(qw(tally svg two.tally)), qr/runs are of different commands/, 'a mixture is announced';

recording( 'counts.tally', { events => [ { name => 'page-faults', value => 5 } ] } );
is tally(qw(svg counts.tally -o none.svg))->{exit}, 1, 'mere counts cannot be drawn';
ok !-e 'none.svg', 'and leave no file';

done_testing;
