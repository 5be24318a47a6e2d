#!/usr/bin/perl
# What is left when the recorder is stopped, killed, or cannot write.
use strict;
use warnings;
use POSIX qw(mkfifo);
use Test::More;
use Tally qw(csv_rows output_of run slurp spew tally workload);
use Recorder qw(finish is_running kernel_is_at_least start totals_of wait_until
  why_not_recording);

my $why_not = why_not_recording();
plan skip_all => $why_not if $why_not;

my @RECORD = qw(tally record -e page-faults -c 1);

# Makes its 6,000 faults, prints its ID and sleeps.
my @THEN_SLEEP = ( qw(-- sh -c), '"$0"; echo $$; exec sleep 600', workload('pages') );

# Prints its ID, and makes faults until it is stopped.
my @ENDLESS = ( qw(-- sh -c), 'echo $$ >pid; exec "$0" 100000000000', workload('flood') );

sub workload_id {
    my ($file) = @_;
    wait_until( sub { -e $file && slurp($file) =~ /^\d+\n/ } );
    return 0 + slurp($file);
}

sub status_of { my ($file) = @_; return ( csv_rows( '--table', 'runs', $file ) )[0]{status} }

sub has_all_faults {
    my ($file) = @_;
    return scalar tally( 'folded', $file )->{out} =~ /main;touch_second 2000$/m;
}

for my $case ( [ INT => 130 ], [ TERM => 143 ], [ HUP => 129 ] ) {
    my ( $signal, $exit ) = @{$case};
    subtest "SIG$signal reaches the workload, and the file is finished" => sub {
        my $pid      = start( 'signal', @RECORD, '-o', "$signal.tally", @THEN_SLEEP );
        my $workload = workload_id('signal.out');
        kill $signal, $pid;
        is finish( $pid, spare => 1 )->{exit}, $exit, q{the exit code is the workload's};
        ok !is_running($workload), 'which has ended';
        is tally( 'verify', "$signal.tally" )->{exit},              0,       'the file is whole';
        is totals_of( "$signal.tally", 'page-faults' )->{total_is}, 'exact', 'with exact totals';
    };
}

subtest 'a workload that ignores the signal is never left without a word' => sub {
    my $pid = start( 'deaf', @RECORD, qw(-o deaf.tally sh -c), 'trap "" TERM; echo $$; sleep 600' );
    my $workload = workload_id('deaf.out');
    kill 'TERM', $pid;
    wait_until( sub { slurp('deaf.err') =~ /waiting for sh \(pid $workload\)/ } );
    kill 'TERM', $pid;
    my $result = finish($pid);
    is $result->{exit}, 143, 'a second signal stops the recorder';
    like $result->{err}, qr/leaving sh \(pid $workload\) running/, 'which says what it leaves';
    is status_of('deaf.tally'), 'incomplete', 'and marks the run';
};

subtest 'a file can be read while it is recorded, and after kill -9' => sub {
    my $pid      = start( 'killed', @RECORD, qw(-o killed.tally), @THEN_SLEEP );
    my $workload = workload_id('killed.out');
    wait_until( sub { ( totals_of( 'killed.tally', 'page-faults' )->{total} || 0 ) >= 6000 } );
    wait_until( sub { has_all_faults('killed.tally') } );
    is tally(qw(stat killed.tally))->{exit}, 3, 'a reader sees the run so far, as incomplete';
    kill 'KILL', $pid;
    finish( $pid, spare => 1 );
    wait_until( sub { slurp('killed.err') =~ /pid $workload\) runs on/ } );
    ok is_running($workload),          'the workload runs on, and that is said';
    ok has_all_faults('killed.tally'), 'the samples have their names';
    is totals_of( 'killed.tally', 'page-faults' )->{total_is}, 'at_least',
      'the total is a lower bound';

    is tally(qw(record --append -o killed.tally true))->{exit}, 0, 'the workload holds no lock';
    is_deeply [ map { $_->{status} } csv_rows(qw(--table runs killed.tally)) ],
      [qw(incomplete complete)], 'and a later run is unharmed';
};

subtest 'samples reach the file each second, whatever -I is' => sub {
    my $pid = start( 'slow', @RECORD, qw(-I 3600000 -o slow.tally), @THEN_SLEEP );
    workload_id('slow.out');
    wait_until( sub { has_all_faults('slow.tally') } );
    ok is_running($pid), 'they are there while the run goes on';
    kill 'TERM', $pid;
    finish($pid);
};

sub is_clean_failure {
    my ( $result, $reason, $file ) = @_;
    my $workload = workload_id('pid');
    unlink 'pid';
    is $result->{exit}, 125, 'the recorder fails';
    like $result->{err}, $reason,                          'with the cause';
    like $result->{err}, qr/SIGTERM to sh \(pid $workload\)/, 'and what becomes of the workload';
    ok !is_running($workload), 'which has ended';
    is tally( 'stat', $file )->{exit}, 3, 'what was written reads as incomplete';
    like tally( 'folded', $file )->{out}, qr/main;flood_pages \d+$/m, 'with named samples';
    return;
}

subtest 'a file size limit' => sub {
    my $result = run( qw(sh -c), 'ulimit -f 400; exec "$@"', 'sh', @RECORD, qw(-o big.tally), @ENDLESS );
    is_clean_failure( $result, qr/big\.tally.*(?:too large|size limit)/, 'big.tally' );
};

subtest 'a closed pipe' => sub {
    my $script = '{ "$@"; echo $? >status; } | head -c 200000 >head.tally; exit "$(cat status)"';
    my $result = run( qw(sh -c), $script, 'sh', @RECORD, qw(-o -), @ENDLESS );
    is_clean_failure( $result, qr/standard output.*(?:pipe|closed)/, 'head.tally' );
};

subtest 'a disk that fills' => sub {
    mkdir 'small';
    my $mount = 'mount -t tmpfs -o size=256k none small';
    plan skip_all => 'cannot mount a small file system'
      if run( qw(unshare -m sh -c), $mount )->{exit};
    my $script = $mount . '; "$@"; status=$?; cp small/full.tally .; exit $status';
    my $result = run( qw(unshare -m sh -c), $script, 'sh', @RECORD, qw(-o small/full.tally), @ENDLESS );
    is_clean_failure( $result, qr/full\.tally.*No space/, 'full.tally' );
};

subtest 'a disk that is full already' => sub {
    plan skip_all => 'no /dev/full' if !-c '/dev/full';
    my $result = run( qw(sh -c), 'exec "$@" >/dev/full', 'sh', @RECORD, qw(-o - touch ran) );
    is $result->{exit}, 125, 'the recorder fails';
    like $result->{err}, qr/No space/, 'with the cause';
    ok !-e 'ran', 'before the workload starts';
};

subtest 'a stalled reader costs samples, which are counted, and never holds the workload' => sub {
    plan skip_all => 'losses are counted per event from Linux 6.0' if !kernel_is_at_least( 6, 0 );
    plan skip_all => 'needs large samples' if tally(qw(record --call-graph dwarf true))->{exit};
    mkfifo( 'stalled', oct 600 ) or BAIL_OUT("cannot make a FIFO: $!");

    my $reader = start( 'reader', qw(sh -c),
        'exec <stalled; until [ -e done ]; do sleep 0.05; done; exec cat' );
    my $result = run( qw(sh -c), 'exec "$@" >stalled', 'sh', @RECORD,
        qw(-I 1 -m 4M -o - --call-graph dwarf -- sh -c), '"$0" 200000; touch done', workload('flood') );
    spew( 'stalled.tally', finish($reader)->{out} );
    is $result->{exit}, 0, 'the recording succeeds';
    ok output_of(qw(tally dump stalled.tally)) =~ /"dropped_samples":[1-9]/, 'the queue filled';
    my $row = totals_of( 'stalled.tally', 'page-faults' );
    is $row->{samples} + $row->{lost_samples}, $row->{total}, 'samples + lost = total';
};

done_testing;
