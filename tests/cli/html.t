# The page, used in a real browser.
use strict;
use warnings;
use utf8;
use Browser;
use Cwd qw(abs_path);
use List::Util qw(sum);
use Recording qw(recording);
use Tally qw(tally output_of csv_rows slurp spew);
use Test::More;

my $hostile = q{</script><!--<img src=x onerror="alert(1)">{{data}}&amp;};
my $second  = 1_000_000_000;

# 10,000 faults: 6,000 in samples, 3,000 lost, and 1,000 short of a sample.
my %run = (
    command => [ 'prog', $hostile ],
    labels  => { $hostile => $hostile, __proto__ => 'x' },
    facts   => { host     => $hostile },
    wall_ns => 2 * $second,
    events  => [
        { name => 'page-faults', period => 10, value => 10_000, lost_samples => 300, tasks => 200 },
        { name => 'context-switches', value => 42 }
    ],
    samples => [
        { stack      => 'main;parse;alloc', repeat   => 300 },
        { checkpoint => $second,            readings => [ {}, { value => 2 } ] },
        { stack      => 'main;print;alloc', repeat   => 100 },
        { stack      => 'main;print',       repeat   => 140 },
        { stack      => [ 'main', "$hostile\e\xff" ], repeat => 60 }
    ]
);
recording( 'a.tally', \%run );

sub page_of {
    my @arguments = @_;
    output_of( qw(tally html -o page.html), @arguments );
    return abs_path('page.html');
}

my $source = slurp( page_of('a.tally') );
is scalar( () = $source =~ m{</script|<img|<!--}gi ), 2, 'no name opens or closes an element';
like $source, qr/<pre>page-faults: 600 samples cover 60.0% of the true total, 10,000/,
  'a viewer without scripts still gets the ledger';
is tally( qw(html -o page.html), spew( 'junk', 'not a recording' ) )->{exit}, 1, 'junk is refused';
is slurp('page.html'), $source, 'and the page from before stays';

# Each number's digits are a path of its own.
my @stacks = map { { stack => join q{;}, split( //, $_ ), qw(a b c) } } 100_000 .. 199_999;
my $crowded = slurp( page_of( recording( 'crowded.tally', { samples => \@stacks } ) ) );
cmp_ok length $crowded, '<', 5_000_000, 'a page of 100,000 distinct stacks stays under 5 MB';
ok $crowded =~ /"merged":[1-9]/, 'by merging some';

my $browser = Browser->start;
if ( !$browser ) {
    ok !$ENV{TALLY_REQUIRE_BROWSER}, 'a browser is not required';
  SKIP: { skip 'no Chromium that starts, or no node', 1 }
    done_testing;
    exit;
}

# Each labelled frame's share of the graph's width, in percent, as "name:share".
sub widths {
    return join q{ }, @{ $browser->evaluate( <<'END') };
all('.frame').filter(e => /^[^<]+$/.test(e.textContent)).map(e =>
  `${e.textContent}:${Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth)}`).sort()
END
}

sub text_of { my ($selector) = @_; return join( q{ }, @{ $browser->texts($selector) } ) =~ s/\s+/ /gr }
sub plain   { my ($number)   = @_; return $number =~ s/,//gr }
sub percent { my ($share)    = @_; return sprintf '%.1f%%', 100 * $share }

sub functions {
    return [ map { $_->[0] } @{ $browser->rows('#functions tbody tr') } ];
}

subtest 'the figures are those of tally csv' => sub {
    $browser->visit( page_of('a.tally') );
    my ($totals) = csv_rows(qw(--table totals a.tally));
    my %terms = map { $_->[0] => plain( $_->[1] ) } @{ $browser->rows('.ledger tr') };
    is_deeply \%terms, { map { $_ => $totals->{$_} } qw(sampled lost unsampled) }, 'the ledger';
    is plain( text_of('.ledger h3 b') ), $totals->{total}, 'the true total';
    is_deeply $browser->evaluate(
        q{all('.bar span').map(e => Math.round(10 * e.offsetWidth / e.parentNode.offsetWidth))}),
      [ 6, 3, 1 ], 'the bar';

    my %shown = map { $_->[0] => [ @{$_}[ 2, 4, 5 ], plain( $_->[6] ), $_->[7] ] }
      @{ $browser->rows('#functions tbody tr') };
    my @rows = grep { $_->{function} =~ /\A(?:alloc|print)\z/ } csv_rows(qw(--table functions a.tally));
    is scalar @rows, 2, 'there are rows to check';
    for my $row (@rows) {
        is_deeply $shown{ $row->{function} },
          [
            percent( $row->{share} ),
            join( ' – ', map { percent($_) } @{$row}{qw(share_low share_high)} ),
            @{$row}{qw(samples sampled)},
            percent( $row->{inclusive_sampled} / $totals->{sampled} )
          ],
          "the row of $row->{function}";
    }
    is text_of('#timeline figcaption'), 'page-faults peak 7k a second context-switches peak 40 a second',
      'the rates';
    is $browser->evaluate(q{all('svg .loss').length}), 1, 'the interval with losses is marked';
};

subtest 'the flame graph' => sub {
    my $whole = 'all:100 alloc:17 alloc:50 main:100 parse:50 print:40 prog:100';
    is widths(), $whole, 'widths are shares';
    $browser->point_at( '.frame', 'print' );
    like text_of('#tooltip'), qr/^print .* Samples 240 page-faults 2,400 Share 40.0% .* Self 23.3%/,
      'a tooltip gives samples and events apart';
    $browser->click( '.frame', 'print' );
    is widths(), 'all:100 alloc:42 main:100 print:100 prog:100', 'a click zooms';
    $browser->press('Escape');
    is widths(), $whole, 'Escape zooms out';
    $browser->press( ('ArrowDown') x 3, qw(ArrowRight ArrowLeft Enter) );
    is widths(), 'all:100 alloc:100 main:100 parse:100 prog:100', 'the keyboard zooms too';

    $browser->click( 'label', 'Add the gaps' );
    like widths(), qr/^\[lost\]:30 \[unsampled\]:10 all:100 .* prog:60$/, 'the gaps can be added';
    like text_of('.caption'), qr/full width is 10,000 page-faults: the true total/,
      'and the width is then the true total';
    $browser->click( 'label', $_ ) for 'Add the gaps', 'Bottom-up';
    like widths(), qr/ alloc:67 .* parse:50 print:17 print:23 /, 'bottom-up joins the callers of alloc';
    $browser->click( 'label', 'Bottom-up' );
};

subtest 'searching and sorting' => sub {
    $browser->click( '.frame', 'all' );
    $browser->press( split //, '/ALLOC' );
    is text_of('.found, .match'), 'alloc alloc Matches 66.7% of the whole graph', 'a search marks frames';
    is_deeply functions(), ['alloc'], 'and narrows the table';
    $browser->press( ('Backspace') x 5, split //, '/^pr|ll/' );
    like text_of('.found'), qr/Matches 100.0%/, 'a pattern counts each stack once';
    $browser->press( ('Backspace') x 8 );

    my $name = "$hostile\\x1b\\xff";
    is_deeply [ @{ functions() }[ 0 .. 2 ] ], [ 'alloc', 'print', $name ], 'the heaviest come first';
    $browser->click( 'th button', 'Inclusive' );
    is_deeply functions(), [ qw(main alloc parse print), $name ], 'a heading sorts';
    $browser->press('Enter');
    is_deeply functions(), [ $name, qw(print parse alloc main) ], 'and then reverses';
};

is $browser->evaluate(q{all('img').length + all('script').length}), 2, 'hostile names stay text';
like text_of('#run'), qr/label __proto__ x .*host \Q$hostile\E/, 'and are shown as they are';

my @papers;
for my $scheme (qw(dark light)) {
    $browser->prefer($scheme);
    push @papers, sum $browser->evaluate('getComputedStyle(document.body).backgroundColor') =~ /\d+/g;
}
ok $papers[0] < 100 && $papers[1] > 700, 'the page follows dark and light mode';

subtest 'what is unknown is not shown as known' => sub {
    $browser->visit( page_of( qw(a.tally --time), '0,0.1' ) );
    like text_of('.warning'), qr/No true total exists for those/, 'a filter is announced';
    ok $browser->evaluate(q{all('[name="Add the gaps"]')[0].disabled}), 'and has no gaps to add';

    is tally( qw(html -o page.html), recording( 'cut.tally', { %run, status => 'cut' } ) )->{exit}, 3,
      'a cut recording gives a page and status 3';
    $browser->visit( abs_path('page.html') );
    like text_of('.warning, h3'), qr/damaged or incomplete.*lower bound/, 'and the page says so';

    $browser->visit( page_of( recording( 'two.tally', \%run, { %run, command => ['other'] } ) ) );
    like text_of('.warning'), qr/different commands/, 'so is a sum over different commands';

    $browser->visit( page_of( recording( 'counts.tally', { events => [ $run{events}[1] ] } ) ) );
    is text_of('h2, .total b'), 'True totals 42 Over time Details', 'mere counts have no graph';
};

subtest 'a long run is thinned without losing a count' => sub {
    my @readings = map { { checkpoint => $_ * $second, readings => [ { value => 5 * $_ } ] } } 1 .. 999;
    my %long = ( wall_ns => 1000 * $second, events => [ { name => 'page-faults', value => 5000 } ] );
    $browser->visit( page_of( recording( 'long.tally', { %long, samples => \@readings } ) ) );
    my $heights = $browser->evaluate(q{all('.area').map(e => e.getBBox().height)});
    cmp_ok scalar @{$heights}, '<', 200, 'there are few intervals';
    is_deeply $heights, [ ( $heights->[0] ) x @{$heights} ], 'a steady rate is level';
    is text_of('#timeline figcaption'), 'page-faults peak 5 a second', 'and right';
};

sub series {
    my ( $commit, $slow, $fast, $runs ) = @_;
    return map {
        +{
            labels  => { commit => $commit },
            samples => [
                { stack => 'main;slow', repeat => $slow + $_ },
                { stack => 'main;fast', repeat => $fast },
                { stack => 'main;same', repeat => 100 }
            ]
        }
    } -( $runs - 1 ) / 2 .. ( $runs - 1 ) / 2;
}
my $failed = { labels => { commit => 'b' }, exit_code => 1, samples => [ { stack => 'main;same', repeat => 9000 } ] };
recording( 'old.tally', series( 'a', 200, 200, 7 ) );
recording( 'new.tally', series( 'b', 400, 100, 9 ), $failed );

subtest 'an archive' => sub {
    $browser->visit( page_of(qw(old.tally new.tally)) );
    $browser->click( 'summary', 'medians' );
    $browser->evaluate('0');
    is_deeply [ map { "@{$_}[0, 1, -1]" } @{ $browser->rows('#archive tbody tr') } ],
      [ 'a 7 500', 'b 10 600' ], 'medians go by label, without the failed run';
    is plain( text_of('.ledger h3 b') ), 7 * 500 + 9 * 600 + 9000, 'the ledger adds up all the runs';
};

subtest 'a comparison' => sub {
    $browser->visit( page_of(qw(--compare old.tally new.tally)) );
    my %rows = map { $_->[0] => "@{$_}[1, 2, 3, -1]" } @{ $browser->rows('.changes tbody tr') };
    is $rows{'page-faults'}, '500 600 +20.0% ▲ increased', 'totals are compared';
    is $rows{fast},          '200 100 -50.0% ▼ decreased', 'and so are functions';
    is widths(), 'same:17 ▲ all:100 ▲ main:100 ▲ slow:67 ▼ fast:17',
      'the graph marks changes per complete run, without needing colour';
};

subtest 'a profile too large for a page' => sub {
    my $long    = 'std::vector<' . 'x' x 500;
    my @samples = map { { stack => [ 'main', "$long$_" ], repeat => 1 + $_ % 7 } } 1 .. 10_000;
    my $page    = page_of( recording( 'large.tally', { samples => \@samples } ) );
    cmp_ok -s $page, '<', 5_000_000, 'it stays under 5 MB';
    $browser->visit($page);
    like text_of('.merged-notice'), qr/were merged/, 'and says that it merged frames';
    is plain( text_of('.caption b') ), sum( map { $_->{repeat} } @samples ), 'which loses no weight';
    $browser->click( '.frame', 'narrow frames' );
    cmp_ok $browser->evaluate(q{all('.frame.code').length}), '>', 1000, 'narrow frames can be zoomed';
};

is_deeply $browser->problems, [], 'the console stayed silent';
is_deeply [ grep { !m{^file:.*/page\.html$|^data:} } @{ $browser->requests } ], [],
  'and nothing was fetched';

done_testing;
