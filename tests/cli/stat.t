#!/usr/bin/env perl
use strict;
use warnings;
use JSON::PP qw(decode_json);
use Recording qw(recording);
use Tally qw(tally output_of parse_csv);
use Test::More;

sub text { my @arguments = @_; return output_of( 'tally', 'stat', @arguments ) }
sub json { my @arguments = @_; return decode_json( tally( 'stat', '--json', @arguments )->{out} ) }

sub faults {
    my ( $value, %run ) = @_;
    return { events => [ { name => 'page-faults', value => $value } ], %run };
}

subtest 'a sampled event shows its ledger in words' => sub {
    my %event = ( name => 'page-faults', period => 100, value => 140_064, tasks => 2001 );
    my $file  = recording( 'short.tally', { events => [ \%event ], samples => [ {} ] } );
    my $text  = text($file);
    like $text, qr/^page-faults +140,064  true total \(exact\)/m, 'the total comes first';
    like $text, qr/^  sampled +100 +0\.1%  1 sample, period 100$/m, 'then what was sampled';
    like $text, qr/^  unsampled +139,964 +99\.9%  partial periods: 2,001 tasks/m, 'and the gap';
    like $text,   qr/Try -c 1\./,                 'and what to change';
    unlike $text, qr/lost|throttled|multiplexed/, 'terms that are 0 are left out';
    my $event = json($file)->{runs}[0]{events}[0];
    is_deeply [ @{$event}{qw(total total_is samples sampled lost unsampled unsampled_cause)} ],
      [ 140_064, 'exact', 1, 100, 0, 139_964, 'partial_periods' ], 'JSON holds the same';
};

my $counters = recording(
    'counters.tally',
    {
        wall_ns => 2_000_000_000,
        facts   => { pmus => 'cpu', 'pmu.cpu.general' => 4, 'pmu.cpu.fixed' => 3 },
        events  => [
            { name => 'task-clock',    value         => 1_000_000_000 },
            { name => 'cycles',        value         => 500_000_000, running_ns => 500_000_000 },
            { name => 'instructions',  value         => 3_000_000_000 },
            { name => 'branches',      running_ns    => 0 },
            { name => 'cache-misses',  not_supported => 1 },
            { name => 'cpu/a=1,b=2/',  value         => '18446744073709551615' },
            { name => 'power/energy/', value         => 10, scale => 0.25, unit => 'Joules' },
        ]
    }
);

subtest 'counters show how they were counted' => sub {
    my $text = text($counters) =~ s/\s+/ /gr;
    like $text, qr/cycles 2,000,000,000 estimate, scaled up from 500,000,000 counted in 25\.00%/,
      'a multiplexed one has its estimate, raw count and percent running';
    like $text, qr/4 general and 3 fixed counters/, 'beside the capacity of the machine';
    like $text, qr/branches not counted/,           'one that never ran is not 0';
    like $text, qr/cache-misses not supported/,     'nor is one that the machine lacks';
    like $text, qr/0\.50 CPUs utilized.*2\.00 GHz.*1\.50 insn per cycle/, 'derived figures follow';
    like $text, qr/ 2\.50 Joules/,                                        'a scale is applied';
    like $text, qr/18,446,744,073,709,551,615/, 'the largest count keeps every digit';
};

subtest 'time before counting began is no idle time' => sub {
    my %run = (
        wall_ns => 3_000_000_000,
        facts   => { delay_ns => 2_000_000_000 },
        events  => [ { name => 'task-clock', value => 1_000_000_000 } ]
    );
    like text( recording( 'late.tally', {%run} ) ), qr/1[.]00 CPUs/, 'in one run';
    like text( recording( 'later.tally', {%run}, {%run} ) ), qr/1[.]00 CPUs/, 'or in several';
};

subtest '-x has the columns of perf stat' => sub {
    my @rows = parse_csv( text( '-x,', $counters ) );
    is_deeply $rows[0],
      [ '1000.00', 'msec', 'task-clock', '2000000000', '100.00', '0.500', 'CPUs utilized' ],
      'a clock is in milliseconds';
    is_deeply [ @{ $rows[1] }[ 0 .. 4 ] ], [ '2000000000', q{}, 'cycles', '500000000', '25.00' ],
      'an estimate has its running time';
    is_deeply [ map { $_->[0] } @rows[ 3, 4 ] ], [ '<not counted>', '<not supported>' ],
      'absent counts have the words that perf uses';
    is_deeply [ @{ $rows[5] }[ 0, 2 ] ], [ '18446744073709551615', 'cpu/a=1,b=2/' ],
      'a name with the separator stays one cell';
    my $repeated = recording( 'two.tally', faults(90), faults(110) );
    like text( '-x;', $repeated ), qr/\A100;;page-faults;10\.00%;/,
      'repeated runs have the standard error after the name';
    is tally( 'stat', '-x,', '--json', $counters )->{exit}, 2, 'it excludes --json';
};

subtest 'repeated runs are grouped, and no others' => sub {
    my @counts = ( 200, 400, 400, 400, 500, 500, 700, 900 );
    my $file   = recording(
        'groups.tally',
        ( map { faults( $_, labels => { commit => 'a' } ) } @counts ),
        faults( 1, labels => { commit => 'b' } ),
        faults( 2, labels => { commit => 'a' }, command   => [ 'prog', 'other' ] ),
        faults( 3, labels => { commit => 'a' }, exit_code => 1 ),
        faults( 4, labels => { commit => 'a' }, status    => 'incomplete' ),
        ( faults( 5, command => [] ) ) x 2,
    );
    my @groups = @{ json($file)->{groups} };
    is_deeply [ map { $_->{runs} } @groups ], [ [ 1 .. 8 ], map { [$_] } 9 .. 14 ],
      'another label, command, ending or no command at all stands apart';
    my $total = $groups[0]{events}[0]{total};
    is_deeply [ @{$total}{qw(mean median min max)} ], [ 500, 450, 200, 900 ], 'the statistics';
    cmp_ok abs( $total->{deviation} - sqrt( 320_000 / 7 ) ), '<', 1e-9, 'and the deviation';
    like text( $file, '--run', '1-8' ), qr/^page-faults +500  \xc2\xb1 213\.8 +450 +200 +900  exact/m,
      'are one row of text';
    is scalar @{ json( $file, '--each' )->{groups} }, 14, '--each keeps all runs apart';

    $file = recording( 'outlier.tally', map { faults($_) } 100, 101, 500, 99, 100, 102 );
    like text($file), qr/1 outlier: run 3$/m, 'an outlier is named';
    $file = recording( 'events.tally', faults(10), faults(20),
        { events => [ { name => 'page-faults:u', value => 7 } ] } );
    is_deeply [ map { [ $_->{event}, $_->{total}{mean} ] } @{ json($file)->{groups}[0]{events} } ],
      [ [ 'page-faults', 15 ], [ 'page-faults:u', 7 ] ], 'different events are never added';
    $file = recording( 'hosts.tally', map { faults( 1, facts => { host => $_ } ) } qw(a b) );
    like text($file), qr/on different machines/, 'a mix of machines is pointed out';
};

subtest 'a loss in one run of many is not hidden' => sub {
    my %event = ( name => 'page-faults', period => 1, value => 200 );
    my $file  = recording(
        'loss.tally',
        { events => [ \%event ],                           samples => [ { repeat => 200 } ] },
        { events => [ +{ %event, lost_samples => 100 } ], samples => [ { repeat => 100 } ] }
    );
    like text($file), qr/lost 25\.0%, largest in run 2: 100 samples/, 'it is shown with its run';
};

subtest 'a run that is given twice counts once' => sub {
    my $result = tally( 'stat', '--json', $counters, $counters );
    is scalar @{ decode_json( $result->{out} )->{runs} }, 1, 'there is one run';
    like $result->{err}, qr/run 2 repeats run 1 .*counted once/, 'and a warning';
    is $result->{exit}, 0, 'which is no failure';
};

subtest 'a filter on samples has no true total' => sub {
    my $file = recording( 'filter.tally',
        { samples => [ { comm => 'a', repeat => 30 }, { comm => 'b', repeat => 70 } ] } );
    my $event = json( $file, '--comm', 'a' )->{runs}[0]{events}[0];
    is_deeply [ @{$event}{qw(total total_is samples sampled lost unsampled)} ],
      [ undef, 'unknown', 30, 30, undef, undef ], 'only the samples are known';
    is $event->{whole_run}{total}, 100, 'the whole run stands beside them';
    like text( $file, '--comm', 'a' ), qr/30 samples, 30\.0% of.*The whole run, without/s,
      'and is labelled';
    is tally( 'stat', $file, '--comm', 'a', '-x,' )->{exit}, 2, '-x has nothing to print';
};

subtest 'a killed recorder leaves lower bounds' => sub {
    my $file = recording( 'cut.tally',
        { status => 'cut', samples => [ { repeat => 40 }, { checkpoint => 12e9 } ] } );
    my $result = tally( 'stat', $file );
    is $result->{exit}, 3, 'the exit code says so';
    like $result->{out}, qr/^page-faults +40  lower bound/m, 'so does the total';
    like $result->{err}, qr/cut\.tally: run 1 stops at byte \d+ .*totals are as of 12\.0 s/,
      'and the message says as of when';
};

subtest 'an import without a counter says why it has no true total' => sub {
    my %event = ( name => 'cycles', freq => 4000, value => undef, running_ns => undef );
    my $file  = recording( 'import.tally',
        { origin => 'perf_data', events => [ \%event ], samples => [ { period => 5000 } ] } );
    like text($file), qr/^cycles +unknown  no true total: perf record kept samples/m, 'in words';
};

subtest 'names from a recording stay text' => sub {
    my $name = "=\e[2J\xff\n";
    my %run  = (
        command => [$name],
        labels  => { $name => $name },
        facts   => { host  => $name },
        notes   => { note  => $name },
        events  => [ { name => $name, unit => $name, value => 1 } ]
    );
    my $file = recording( 'hostile.tally', \%run, \%run, { %run, exit_code => 1 } );
    unlike text( $file, @{$_} ), qr/[\e\xff]/, "with options (@{$_})" for [], ['-x,'], ['--json'];
    unlike text( $file, '-x,' ), qr/(?:^|,)"?=/m, 'and no cell is a formula';
};

done_testing;
