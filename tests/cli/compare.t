use strict;
use warnings;
use JSON::PP  qw(decode_json);
use Recording qw(recording);
use Tally     qw(tally slurp spew parse_csv);
use Test::More;

# A run whose functions made these many page faults.
sub faults {
    my (%by_function) = @_;
    my @samples       = map { { stack => [ 'main', $_ ], period => $by_function{$_} } }
      grep { $by_function{$_} } sort keys %by_function;
    return { samples => \@samples, wall_ns => 1e9 };
}

sub series {
    my ( $path, $count, $make ) = @_;
    return recording( $path, map { $make->($_) } 1 .. $count );
}

sub compare {
    my @arguments = @_;
    my $result    = tally( 'compare', '--json', @arguments );
    my $json      = $result->{out} ? decode_json( $result->{out} ) : {};
    my %rows      = map { $_->{function} // $_->{metric} => $_ } @{ $json->{rows} // [] };
    return { %{$result}, json => $json, rows => \%rows };
}

sub gate { my @arguments = @_; return tally( 'compare', '--fail-above', @arguments )->{exit} }

my @by = qw(--by function);
series( 'old',  10, sub { faults( grown => 2000, steady => 4000 ) } );
series( 'same', 10, sub { faults( grown => 2000, steady => 4000 ) } );
series( 'new',  10, sub { faults( grown => 3000, steady => 4000 ) } );

subtest 'functions are compared by cost, not by share' => sub {
    my $rows = compare( @by, 'old', 'new' )->{rows};
    is_deeply [ @{ $rows->{grown} }{qw(baseline_median candidate_median change verdict)} ],
      [ 2000, 3000, 0.5, 'increased' ], 'the function that grew rose by half';
    cmp_ok abs( $rows->{grown}{p} - 2 / 184_756 ), '<', 1e-10, 'p is that of 2 splits among all';
    is_deeply [ @{ $rows->{steady} }{qw(change verdict)} ], [ 0, 'no_significant_change' ],
      'the steady one did not change, though its share fell';
    my $text = tally( 'compare', @by, 'old', 'new' )->{out};
    like $text, qr/2,000 +3,000 +\+50\.0% .* increased .* grown$/m, 'the text shows the rise';
    like $text, qr/no significant change .* steady$/m,              'and says what did not change';
};

subtest 'the gate' => sub {
    is gate( '5%', @by, 'old', 'new' ),  4, 'fails a regression';
    is gate( '5%', @by, 'old', 'same' ), 0, 'passes equal runs';
    is gate( '5%', @by, 'new', 'old' ),  0, 'passes an improvement';
    is gate( '50%', @by, 'old', 'new' ), 0, 'passes a rise of just the limit';
    is gate( '16%', 'old', 'new' ),      4, 'sees the total rise by a sixth';
    is gate( '17%', 'old', 'new' ),      0, 'and no further';
    series( 'added', 10, sub { faults( grown => 2000, steady => 4000, added => 50 ) } );
    is gate( '5%', @by, 'old', 'added' ),        4, 'fails a function that appears';
    is tally( 'compare', 'old', 'new' )->{exit}, 0, 'is only there when asked for';
};

subtest 'the gate does not pass what it could not see' => sub {
    my $unknown = compare( qw(--fail-above 5% old same -e), 'page-faults,cycles' );
    is $unknown->{exit}, 1, 'an event that neither side has';
    like $unknown->{err}, qr/no verdict: cycles was measured on neither side/, 'which it names';
    my @counted = ( { name => 'page-faults:u', period => 1 }, { name => 'cycles', value => 9 } );
    series( "two$_", 6, sub { +{ %{ faults( work => 9 ) }, events => \@counted } } ) for 1, 2;
    my @both = ( qw(two1 two2 -e), 'page-faults,cycles' );
    is gate( '5%', @both ),      0, 'though a name without its modifier will do';
    is gate( '5%', @by, @both ), 1, 'an event without samples, by function';

    my $lossy = sub {
        my ( $path, $kept, $lost ) = @_;
        my @events =
          { name => 'page-faults', period => 1, value => $kept + $lost, lost_samples => $lost };
        return series( $path, 6, sub { +{ %{ faults( work => $kept ) }, events => \@events } } );
    };
    $lossy->( 'whole',      2000, 0 );
    $lossy->( 'grown-lost', 2000, 1000 );
    $lossy->( 'same-lost',  1000, 1000 );
    $lossy->( 'doubled',    4000, 0 );
    my $hidden = compare( @by, qw(--fail-above 5% whole grown-lost) );
    is $hidden->{exit}, 1, 'a rise whose samples were lost';
    like $hidden->{err}, qr/no verdict: grown-lost missed more/, 'and it says on which side';
    is gate( '5%', @by, qw(same-lost whole) ),   1, 'losses in the baseline make no regression';
    is gate( '5%', @by, qw(same-lost doubled) ), 4, 'but hide none that is larger than they are';
    is gate(qw(5% whole grown-lost)), 4, 'true totals are judged whatever was lost';

    my $commit = sub {
        my ( $name, $event ) = @_;
        my %run = ( labels => { commit => $name }, events => [ { name => $event, value => 9 } ] );
        return map { +{%run} } 1 .. 6;
    };
    recording( 'gap', map { $commit->( @{$_} ) } [qw(a cycles)], [qw(b cycles)], [qw(c branches)] );
    my $gap = compare(qw(--group commit -e cycles --fail-above 5% gap));
    is $gap->{exit}, 1, 'a group that lacks the event';
    like $gap->{err}, qr/no verdict: cycles was not measured in commit=c/, 'which it names';
    like compare(qw(--group commit -e cylces gap))->{err}, qr/event named cylces/, 'a misspelt one';
};

subtest 'too few runs give no verdict' => sub {
    my $few = compare(qw(--fail-above 5% --run 1-3 old new));
    is $few->{exit},                            1,              'three a side do not pass the gate';
    is $few->{rows}{'page-faults'}{verdict},    'too_few_runs', 'the row says why';
    is $few->{rows}{'page-faults'}{change_low}, undef,          'and has no interval';
    is gate(qw(5% --run 1-3 old same)),         1,              'not even if they are equal';
    is gate(qw(5% --run 1-4 -e page-faults old new)), 4,        'four are enough for one row';

    # Five a side reach 2/252, which seven rows multiply past 0.05.
    my $noisy = sub {
        my ( $run, $first ) = @_;
        return faults( f0 => $first + $run, map { ( "f$_" => 1000 + $run ) } 1 .. 6 );
    };
    series( 'noisy-old', 6, sub { $noisy->( shift, 1000 ) } );
    series( 'noisy-new', 6, sub { $noisy->( shift, 9000 ) } );
    my $diluted = compare( @by, qw(--fail-above 5% --run 1-5 noisy-old noisy-new) );
    is $diluted->{exit}, 1, 'a correction that puts significance out of reach does not pass';
    like $diluted->{err}, qr/too few runs.*record 6 or more/, 'and it says how many would do';
    is gate( '5%', @by, 'noisy-old', 'noisy-new' ), 4, 'that many find the regression';
};

subtest 'many small functions hide no regression' => sub {
    my $crowd = sub {
        my ( $run, $grown, $small ) = @_;
        return faults( grown => $grown * 100,
            map { ( "f$_" => $small + ( $run + $_ ) % 3 ) } 1 .. 30 );
    };
    series( 'crowd-old', 6, sub { $crowd->( shift, 2000, 1 ) } );
    series( 'crowd-new', 6, sub { $crowd->( shift, 3000, 2 ) } );
    my $pooled = compare( @by, qw(--fail-above 5% crowd-old crowd-new) );
    is $pooled->{exit},                     4, 'pooled, they leave six runs a side enough';
    is $pooled->{rows}{'[other]'}{verdict}, 'increased', 'their own rise shows in one row';
    is gate( '5%', @by, qw(--min-share 0 crowd-old crowd-new) ), 1,
      'taken one by one they leave no verdict';
};

subtest 'runs that cannot be compared are left out' => sub {
    series( 'failing', 10, sub { +{ %{ faults( grown => 1 ) }, exit_code => $_[0] > 1 ? 2 : 0 } } );
    my $failing = compare(qw(--fail-above 5% old failing));
    is $failing->{exit}, 1, 'failed runs in place of good ones give no verdict';
    like $failing->{err}, qr/failing: left out 9 failed runs/, 'and are counted';

    recording( 'cut', { %{ faults( grown => 1 ) }, status => 'cut' } );
    spew( 'with-cut', slurp('same'), slurp('cut') );
    my $cut = compare(qw(--fail-above 5% old with-cut));
    is $cut->{exit},                                3,  'an incomplete run makes the exit code 3';
    is $cut->{rows}{'page-faults'}{candidate_runs}, 10, 'and is in no row';
    spew( 'worse-cut', slurp('new'), slurp('cut') );
    is gate(qw(5% old worse-cut)), 4, 'a regression outranks it';
    like compare(qw(old cut))->{err}, qr/cut has no complete run/, 'a side may have none left';

    spew( 'twice', slurp('new') x 2 );
    is compare(qw(old twice))->{rows}{'page-faults'}{candidate_runs}, 10, 'a repeat counts once';
    like compare(qw(old old))->{err}, qr/10 runs in common/, 'runs on both sides draw a warning';
};

subtest 'warnings' => sub {
    my $with = sub {
        my ( $path, $cpu, @events ) = @_;
        my %run = ( facts => { cpu_model => $cpu }, events => \@events );
        return series( $path, 6, sub { +{ %{ faults( work => 1000 ) }, %run } } );
    };
    my %event = ( name => 'page-faults', period => 1 );
    $with->( 'plain', 'Slow 1', {%event} );
    $with->( 'other', 'Fast 2', { %event, exclude_kernel => 1 }, { name => 'cycles', value => 9 } );
    $with->( 'lossy', 'Slow 1', { %event, value => 2000, lost_samples => 1000 } );
    my $other = compare(qw(--fail-above 5% plain other));
    like $other->{err}, qr/machines differ.*'Slow 1' in plain, 'Fast 2'/, 'on other machines';
    like $other->{err}, qr/events differ: page-faults .*user space only/, 'on other modes';
    like $other->{err}, qr/events differ: cycles was not counted/,        'on other events';
    is $other->{rows}{cycles}{baseline_median}, undef, 'what was not counted is not 0';
    is $other->{exit},                          1,     'and leaves the gate without a verdict';
    like compare( @by, qw(plain lossy) )->{err}, qr/coverage differs.* 50\.0% in lossy/,
      'on other coverage';

    my $timed = sub {
        my ( $path, $load, $ns ) = @_;
        my %run = ( facts => { load => $load, cpu_count => 4 }, wall_ns => $ns );
        return series( $path, 6, sub { +{ %{ faults( work => 1000 ) }, %run } } );
    };
    $timed->( @{$_} ) for [ 'calm', 4.5, 1e9 ], [ 'slow', 4.5, 2e9 ], [ 'busy', 9.25, 2e9 ];
    like compare(qw(calm busy))->{err}, qr/overloaded when 6 of the 12 runs/, 'on a busy machine';
    is compare(qw(calm slow))->{err} . compare(qw(slow busy))->{err}, q{},
      'but only if it was busy and a time changed';
    is compare( @by, qw(old new) )->{err}, q{}, 'and on nothing else';
};

subtest 'groups' => sub {
    my @runs;
    for ( 1 .. 6 ) {
        push @runs, { %{ faults( work => $_->[1] ) }, labels => { commit => $_->[0] } }
          for [ 'z', 100 ], [ 'a', 200 ], [ 'm', 50 ];
    }
    recording( 'archive', @runs, faults( work => 1 ) );
    my $groups = compare(qw(--group commit -e page-faults archive));
    is_deeply [ map { "@{$_}{qw(baseline candidate change)}" } @{ $groups->{json}{rows} } ],
      [ 'commit=z commit=a 1', 'commit=z commit=m -0.5' ], 'each is compared with the first seen';
    like $groups->{err}, qr/1 run without the label/, 'a run outside them is mentioned';
    is compare(qw(--group commit --where commit=z archive))->{exit}, 1, 'one group is not enough';
};

subtest 'a program under another name is still the same code' => sub {
    for my $name (qw(before after)) {
        my @samples = map { { stack => [ { function => $_, module => "/$name/$name" } ] } } 'f',
          q{};
        series( $name, 5, sub { +{ command => ["./$name"], samples => \@samples } } );
    }
    is_deeply [ map { $_->{change} } @{ compare( @by, qw(before after) )->{json}{rows} } ],
      [ 0, 0 ],
      'its functions and its unnamed code each make one row';
};

subtest 'hostile names stay text' => sub {
    my $name = '=a|b`<i>,"c"';
    series( "hostile$_", 5, sub { faults( $name => 10 ) } ) for 1, 2;
    my ( $header, $row ) = parse_csv( tally( 'compare', @by, qw(--csv hostile1 hostile2) )->{out} );
    is join( q{,}, @{$header} ),
        'baseline,candidate,metric,unit,module,function,baseline_runs,candidate_runs,'
      . 'baseline_median,candidate_median,change,change_low,change_high,p,p_adjusted,p_is,'
      . 'verdict,regression', 'the CSV columns are as documented';
    is $row->[5], "'$name", 'a CSV cell is quoted and guarded';
    like tally( 'compare', @by, qw(--markdown hostile1 hostile2) )->{out},
      qr/^\Q| `` =a\E\\\Q|b`<i>,"c" `` | 10 | 10 |\E/m, 'a Markdown cell is one code span';
};

is tally(qw(compare old))->{exit},              2, 'one file is a usage error';
is tally(qw(compare --comm x old new))->{exit}, 2, 'totals cannot be filtered';
is tally(qw(compare old missing))->{exit},      1, 'a missing file fails';

done_testing;
