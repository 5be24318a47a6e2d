#!/usr/bin/perl
# Attaching to running processes and threads. tests/pmu/machine.t covers -a and -C.
use strict;
use warnings;
use POSIX qw(mkfifo);
use Test::More;
use Tally qw(csv_rows output_of slurp spew tally workload);
use Recorder qw(finish is_running recorded samples_by start totals_of wait_until why_not_recording);

my $why_not = why_not_recording();
plan skip_all => $why_not if $why_not;

mkfifo( 'cue', oct 600 ) or BAIL_OUT("cannot make a FIFO: $!");
my @FAULTS = qw(-e page-faults -c 1);

# The command starts once the counters have, so it can give the cue.
my @GIVE_CUE = ( qw(-- sh -c), 'echo >cue; exec sleep 600' );

sub start_target {
    my @arguments = @_;
    my $pid       = start( 'target', workload('cued'), 'cue', @arguments );
    wait_until( sub { slurp('target.out') =~ /ready/ } );
    return $pid;
}

subtest '-p follows every thread until the target exits' => sub {
    my $target = start_target(3);
    recorded( 'p.tally', @FAULTS, '-p', $target, @GIVE_CUE );
    finish($target);
    like output_of(qw(tally folded p.tally)), qr/^cued;.*await_cue;touch_on_cue 3000$/m,
      'code and threads from before the attach have their names';
    my $row = totals_of( 'p.tally', 'page-faults' );
    is_deeply [ @{$row}{qw(total_is total)} ], [ 'exact', $row->{samples} ], 'the total is exact';
    my ($run) = csv_rows(qw(--table runs p.tally));
    like $run->{command}, qr/cued cue 3$/, 'the run is about the target';
    is $run->{user_ns}, q{}, q{and has none of the timer's figures};
};

subtest 'threads that start during the attach are counted once each' => sub {
    my $target = start_target( 20, 10, 400 );
    recorded( 'growing.tally', @FAULTS, '-p', $target, @GIVE_CUE );
    my ($threads) = finish($target)->{out} =~ /(\d+)$/;
    cmp_ok $threads, '>', 20, 'the target grew';
    is samples_by( 'function', 'growing.tally' )->{touch_on_cue}, 10 * $threads,
      'each has its ten faults';
};

subtest 'children that start during the attach are not sampled without being counted' => sub {
    my $target = start_target( 60, 100, 300, 1 );
    recorded( 'forking.tally', @FAULTS, '-p', $target, @GIVE_CUE );
    finish($target);
    my $row = totals_of( 'forking.tally', 'page-faults' );
    cmp_ok $row->{total}, '>=', $row->{samples}, 'the total holds every sample';
};

subtest '-t follows one thread' => sub {
    my $target = start_target(3);
    my ($tid) = grep { $_ != $target } map { m{(\d+)$} } glob "/proc/$target/task/*";
    recorded( 't.tally', @FAULTS, '-t', $tid, @GIVE_CUE );
    finish($target);
    is samples_by( 'function', 't.tally' )->{touch_on_cue}, 1000, 'its faults are sampled';
    is_deeply [ keys %{ samples_by( 'tid', 't.tally' ) } ], [$tid], 'and no others';
};

subtest 'counting alone attaches too' => sub {
    my $target = start_target(3);
    recorded( 'n.tally', '-n', '-p', $target, @GIVE_CUE );
    finish($target);
    my $total = totals_of( 'n.tally', 'page-faults' )->{total};
    ok $total >= 3000 && $total < 3200, q{with the three threads' faults};
};

subtest 'the end of the command, or an interrupt, leaves the target running' => sub {
    my $target = start_target();
    is tally( qw(record -p), $target, 'true' )->{exit}, 0, 'the command ends the recording';
    my $pid = start( 'attached', qw(tally record -o int.tally -p), $target );
    wait_until( sub { -s 'int.tally' } );
    kill 'INT', $pid;
    is finish($pid)->{exit}, 0, 'an interrupt is a normal end';
    is( ( csv_rows(qw(--table runs int.tally)) )[0]{status}, 'complete', 'of a complete run' );
    ok is_running($target), 'the target runs on';
    spew( 'cue', "\n" );
    is finish($target)->{exit}, 0, 'to its own end';
};

done_testing;
