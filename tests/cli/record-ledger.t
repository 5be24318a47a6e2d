#!/usr/bin/perl
# Each term of the ledger, provoked on the real kernel by a workload whose answer is known.
use strict;
use warnings;
use List::Util qw(sum0);
use Test::More;
use Tally qw(csv_rows output_of run slurp tally workload);
use Recorder qw(finish kernel_is_at_least recorded samples_by start totals_of wait_until
  why_not_recording with_tracefs);

my $why_not = why_not_recording();
plan skip_all => $why_not if $why_not;

subtest 'short processes keep their true total, and the gap is partial periods' => sub {
    my $by_rusage = recorded( 'short.tally', qw(-e page-faults -c 100 --), workload('processes') );
    my $row = totals_of( 'short.tally', 'page-faults' );
    is $row->{total_is}, 'exact', 'the total is exact';
    cmp_ok $row->{total}, '>=', 2000 * 50, q{it holds each child's 50 faults};

    # Without privilege, faults that the kernel takes on a process's behalf are not counted.
    cmp_ok abs( $row->{total} - $by_rusage ), '<=', $> ? 2000 * 4 : 200, 'getrusage agrees';
    cmp_ok $row->{sampled}, '<', $row->{total} / 2, 'the samples miss most of it';
    is $row->{unsampled_cause}, 'partial_periods', 'for the right cause';
    like output_of(qw(tally stat short.tally)), qr/2,001 tasks/, 'stat says how many tasks';
};

subtest 'under a flood, samples and losses add up to the total' => sub {
    plan skip_all => 'losses are counted per event from Linux 6.0' if !kernel_is_at_least( 6, 0 );

    # Stopping the recorder makes the loss certain, however fast the machine.
    recorded( 'flood.tally', qw(-e page-faults -c 1 -m 1 -- sh -c),
        '"$0" 20000; kill -STOP $PPID; "$0" 20000; kill -CONT $PPID',
        workload('flood') );
    my $row = totals_of( 'flood.tally', 'page-faults' );
    cmp_ok $row->{total},        '>=', 40_000, 'the total holds the whole flood';
    cmp_ok $row->{lost_samples}, '>',  0,      'samples were lost';
    is $row->{samples} + $row->{lost_samples}, $row->{total}, 'samples + lost = total';
    is $row->{unsampled},                      0,             'nothing is left to explain';
};

subtest 'a throttled tracepoint keeps its true total' => sub {
    my $event  = 'sched:sched_stat_runtime';
    my @record = ( with_tracefs(), qw(tally record -q --force -o throttled.tally -e), $event );
    my $trial  = run( @record, 'true' );
    plan skip_all => $trial->{err} =~ s/\n.*//sr if $trial->{exit} == 125;
    output_of( @record, qw(-c 1000 --call-graph none --), workload('spin'), 200 );
    my $row = totals_of( 'throttled.tally', $event );
    plan skip_all => 'this kernel allows a million samples a second' if !$row->{throttles};
    is $row->{total_is}, 'exact', 'the total is exact';
    cmp_ok abs( $row->{total} - 200e6 ), '<', 30e6, q{it is the workload's 200 ms};
    cmp_ok $row->{throttled},            '>', 0,    'the throttled part is shown';
    like output_of(qw(tally stat throttled.tally)), qr/^ +throttled .*\w/m, 'and explained';
};

subtest 'a fixed period gives a row per period, with its address and the running count' => sub {
    recorded( 'rows.tally', qw(-e page-faults -c 500 -d --), workload('pages'), 10_000, 0 );
    my @rows = csv_rows('rows.tally');
    ok @rows > 10 && @rows <= 20, 'there is a row for each whole period on each CPU';
    is_deeply [ map { $_->{cumulative} } @rows ], [ map { 500 * $_ } 1 .. @rows ],
      'cumulative rises by the period';
    like $rows[-1]{address}, qr/^0x[[:xdigit:]]+$/, 'the address is a number';
    my %pages = map { $_->{data_address} => 1 } grep { $_->{data_address} =~ /000$/ } @rows;
    is keys %pages, @rows, '-d gives the start of a different page each time';
};

subtest q{:S stores the members' increments with each sample} => sub {
    recorded( 'group.tally', '-e', '{page-faults,minor-faults}:S', qw(-c 100 --),
        workload('pages') );
    my @rows = grep { $_->{function} =~ /^touch_/ } csv_rows('group.tally');
    cmp_ok scalar @rows, '>', 40, 'the leader is sampled';
    ok !grep( { $_->{event} ne 'page-faults' } @rows ), 'and only the leader';

    # A fault is counted as minor once it has been handled, so a CPU's first sample is one short.
    ok !grep( { abs( $_->{'count.minor-faults'} - 100 ) > 2 } @rows ), 'each increment is 100';
    cmp_ok totals_of( 'group.tally', 'minor-faults' )->{total}, '>=', 6000,
      'the member has its total';
};

subtest 'breakpoints go without twins when slots run out' => sub {
    my @watches = map { sprintf 'mem:%#x/4:w', 4096 * $_ } 1 .. 64;
    my $why     = why_not_recording( join q{,}, @watches[ 0 .. 3 ] );
    plan skip_all => $why if $why;
    recorded( 'four.tally', '-e', join( q{,}, @watches[ 0 .. 3 ] ), 'true' );
    is totals_of( 'four.tally', $watches[3] )->{total}, 0, 'four are counted';
    my $result = tally( qw(record -e), join( q{,}, @watches ), 'true' );
    is $result->{exit}, 125, 'too many are refused';
    like $result->{err}, qr/mem:0x\w+.*(?:slot|register)/, 'with the cause';
};

subtest '-I gives counts over time' => sub {
    recorded( 'time.tally', qw(-e page-faults -c 1 -I 20 -- sh -c),
        '"$0" 3000 0; sleep 1; "$0" 5000 0',
        workload('pages') );
    my @rows = csv_rows(qw(--table intervals -e page-faults time.tally));
    is sum0( map { $_->{count} } @rows ), totals_of( 'time.tally', 'page-faults' )->{total},
      'the intervals add up to the total';
    my ($idle) = sort { $b->{end_ns} - $b->{start_ns} <=> $a->{end_ns} - $a->{start_ns} }
      grep { !$_->{count} } @rows;
    cmp_ok $idle->{end_ns} - $idle->{start_ns}, '>', 100e6, 'an idle spell is one empty interval';
    cmp_ok sum0( map { $_->{count} } grep { $_->{start_ns} >= $idle->{end_ns} } @rows ), '>=', 5000,
      'what followed it is counted after it';
};

subtest '-D leaves out the start' => sub {
    my $script = '"$0" 3000 0; touch early; until [ -e go ]; do sleep 0.05; done; exec "$0" 0 2000';
    my $pid    = start( 'delay', qw(tally record -e page-faults -c 1 -D 1500 -I 20 -o late.tally),
        qw(sh -c), $script, workload('pages') );
    wait_until( sub { -e 'early' } );
    my $was_early = !csv_rows(qw(--table intervals late.tally));
    wait_until( sub { csv_rows(qw(--table intervals late.tally)) } );
    output_of(qw(touch go));
    finish($pid);
    plan skip_all => 'the machine is too busy' if !$was_early;
    my $in = samples_by( 'function', 'late.tally' );
    is $in->{touch_first},  undef, 'nothing before the delay is sampled';
    is $in->{touch_second}, 2000,  'everything after it is';

    like tally(qw(record -D 60000 true))->{err}, qr/shorter than -D/, 'a run can end too soon';
    is totals_of( 'recording.tally', 'page-faults' )->{total}, q{}, 'and then has no total, not 0';
};

subtest '--no-inherit leaves out children' => sub {
    recorded( 'own.tally', qw(-e page-faults -c 1 --no-inherit --), workload('processes'), 5, 1000 );
    cmp_ok totals_of( 'own.tally', 'page-faults' )->{total}, '<', 1000, 'from the total';
    is keys %{ samples_by( 'pid', 'own.tally' ) }, 1, 'and from the samples';
};

subtest 'a frequency above the limit is lowered, and it says so' => sub {
    my $limit  = 0 + slurp('/proc/sys/kernel/perf_event_max_sample_rate');
    my $result = tally( qw(record -e page-faults -F), 2 * $limit, 'true' );
    is $result->{exit}, 0, 'the recording succeeds';
    like $result->{err}, qr/sampling at \d+ Hz.*max_sample_rate/, 'with a note';
};

subtest 'a count that would always be 0 is not shown as one' => sub {
    my $result = tally(qw(record -n --count context-switches:u sleep 0.01));
    like $result->{err}, qr/only in the kernel/, 'the recorder says why';
    is totals_of( 'recording.tally', 'context-switches:u' )->{total}, q{}, 'the total is empty';
};

subtest 'a process that outlives the command is named' => sub {
    my $result = finish( start( 'daemon', qw(tally record -n -- sh -c), 'sleep 600 & echo $!' ) );
    chomp( my $pid = $result->{out} );
    like $result->{err},               qr/left \w+ \(pid $pid\) running/, 'at once';
    like output_of(qw(tally stat)), qr/\(pid $pid\) running/,          'and in the file';
};

done_testing;
