#!/usr/bin/perl
# Recording with little privilege or none: what is left out is said, and never shown as a count.
use strict;
use warnings;
use File::Copy qw(cp);
use Test::More;
use Tally    qw(csv_rows have_program helper output_of run tally workload);
use Recorder qw(samples_by totals_of unprivileged why_not_recording why_not_unprivileged);

subtest 'where the call is forbidden' => sub {
    my @container = ( helper('sandbox'), 'forbid' );
    plan skip_all => 'seccomp filters do not work here' if run( @container, 'true' )->{exit};
    my $result = run( @container, qw(tally record -o none.tally --), workload('pages') );
    is $result->{exit}, 0, 'a command can still be recorded';
    like $result->{err}, qr/only times and rusage.*seccomp/, 'it says what is missing and why';
    my ($row) = csv_rows(qw(--table runs none.tally));
    cmp_ok $row->{wall_ns}, '>', 0, 'there are times';
    my $faults = totals_of( 'none.tally', 'page-faults' )->{total};
    ok $faults >= 6000 && $faults < 6500, 'page faults come from rusage';
    like output_of(qw(tally stat none.tally)), qr/page-faults.*rusage/, 'and are marked so';

    for my $option (qw(-e --count)) {
        $result = run( @container, qw(tally record), $option, qw(page-faults -- touch ran) );
        is $result->{exit}, 125, "an event named by $option is not swapped";
        like $result->{err}, qr/page-faults/, 'the message names it';
    }
    ok !-e 'ran', 'and the workload does not run';
};

subtest 'an ordinary user' => sub {
    my $why_not = why_not_unprivileged();
    plan skip_all => $why_not if $why_not;

    my $result = unprivileged(qw(./tally-record -e task-clock -F 1000 -o half.tally ./half_kernel));
    like $result->{err}, qr/user mode only.*perf_event_paranoid/, 'is told what is left out';
    my $row = totals_of( 'half.tally', 'task-clock' );
    is $row->{unsampled_cause}, 'kernel_excluded', 'time in the kernel is the cause of the gap';
    cmp_ok abs( $row->{sampled} / $row->{total} - 0.5 ), '<', 0.2, 'which is about half';
    is_deeply [ @{ totals_of( 'half.tally', 'cpu-migrations' ) }{qw(total total_is)} ],
      [ q{}, 'not_counted' ], 'migrations are not shown as 0';
    like output_of(qw(tally stat half.tally)), qr/^page-faults .*exact, user mode only/m,
      'a count that lacks the kernel says so';
    is_deeply [ map { totals_of( 'half.tally', $_ )->{kernel_denied} } qw(page-faults task-clock) ],
      [ 1, 0 ], 'in the table too, where a clock is whole';
    like run(qw(tally stat -x ; half.tally))->{err}, qr/user mode only/,
      'and beside perf\'s columns';

    unprivileged( qw(./tally-record -n -o naps.tally),
        $^X, '-e', 'select undef, undef, undef, 0.002 for 1 .. 50' );
    cmp_ok totals_of( 'naps.tally', 'context-switches' )->{total}, '>=', 50,
      'context switches are counted';
    like output_of(qw(tally stat naps.tally)), qr/context-switches.*rusage/, 'by rusage';

    unprivileged(
        qw(sh -c),
        'ulimit -l 0; exec "$@"',
        qw(sh ./tally-record -e page-faults -c 1 -o small.tally ./pages 500)
    );
    is samples_by( 'function', 'small.tally' )->{touch_first}, 500,
      'rings shrink to fit the limit on locked memory';
    $result =
      unprivileged( qw(sh -c), 'ulimit -l 0; exec "$@"', qw(sh ./tally-record -m 64M true) );
    like $result->{err}, qr/locked memory; lower -m/, 'unless their size was chosen';

    $result = unprivileged(qw(./tally-record -e page-faults:k true));
    is $result->{exit}, 125, 'kernel mode, asked for by name, is refused';
};

subtest 'a setuid program loses its counters, which makes totals lower bounds' => sub {
    my $why_not = why_not_recording() || $> && 'only root can give a file away';
    plan skip_all => $why_not if $why_not;
    for my $program ( workload('spin'), '/usr/bin/id' ) {
        my $name = $program =~ s{.*/}{}r;
        cp( $program, $name ) && chown( 65_534, -1, $name ) && chmod( oct 4755, $name )
          || plan skip_all => "cannot make a setuid file: $!";
    }
    plan skip_all => 'setuid has no effect here' if run(qw(./id -u))->{out} !~ /^65534$/;

    my @through_shell = ( qw(sh -c), './spin 300; true' );
    for
      my $arguments ( [qw(./spin 1)], [qw(-n ./spin 1)], \@through_shell, [ '-n', @through_shell ] )
    {
        like tally( 'record', @{$arguments} )->{err}, qr/setuid/, "record @{$arguments} says so";
        isnt totals_of( 'recording.tally', 'task-clock' )->{total_is}, 'exact',
          'and claims no exact total';
    }
};

subtest 'so does a program that gains capabilities' => sub {
    my $why_not = why_not_unprivileged() || $> && 'only root can grant them';
    plan skip_all => $why_not if $why_not;
    cp( workload('spin'), 'capable' ) && chmod( oct 755, 'capable' ) || BAIL_OUT("cannot copy: $!");
    plan skip_all => 'setcap does not work here'
      if !have_program('setcap') || run(qw(setcap cap_net_raw+p capable))->{exit};
    my $result = unprivileged(qw(./tally-record -n -o capable.tally ./capable 20));
    my $row    = totals_of( 'capable.tally', 'task-clock' );
    ok $row->{total_is} ne 'exact' || $row->{total} > 15e6,
      'its 20 ms are counted, or the total is not called exact';
};

done_testing;
