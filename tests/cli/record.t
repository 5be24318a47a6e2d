#!/usr/bin/perl
# Recording a command: names, totals, the description, output and exit codes.
use strict;
use warnings;
use File::Copy qw(cp);
use POSIX ();
use Test::More;
use Tally qw(csv_rows have_program output_of run slurp spew tally workload);
use Recorder qw(recorded samples_by totals_of why_not_recording);

my $why_not = why_not_recording();
plan skip_all => $why_not if $why_not;

sub run_row { my ($file) = @_; return ( csv_rows( '--table', 'runs', $file ) )[-1] }

subtest 'page faults fall where the workload made them, after its binary is gone' => sub {
    cp( workload('pages'), 'doomed' ) or BAIL_OUT("cannot copy: $!");
    my $result = tally(qw(record -e page-faults -c 1 -o pages.tally -- ./doomed));
    unlink 'doomed';
    is $result->{exit}, 0, 'the recording succeeds';
    like $result->{err}, qr/6,\d{3} samples cover 100\.0%.*wrote [\d.]+ KiB to pages\.tally$/,
      'the closing line gives samples, coverage and size';
    my $folded = output_of(qw(tally folded pages.tally));
    like $folded, qr/^doomed;.*main;touch_first 4000$/m,  'the first function has 4,000';
    like $folded, qr/^doomed;.*main;touch_second 2000$/m, 'the second has 2,000';
    my $totals = totals_of( 'pages.tally', 'page-faults' );
    is $totals->{total_is}, 'exact',          'the total is exact';
    is $totals->{samples},  $totals->{total}, 'every fault is a sample';
    is( ( stat 'pages.tally' )[2] & oct 777, oct 600, 'only the owner can read the file' );

  SKIP: {
        my $perf = have_program('perf') && run( qw(perf stat -e page-faults -x), q{,}, workload('pages') );
        my ($count) = $perf ? $perf->{err} =~ /^(\d+),,page-faults/m : ();
        skip 'perf stat does not work here', 1 if !$count;
        cmp_ok abs( $count - $totals->{total} ), '<=', 15, 'perf stat agrees within a few faults';
    }
};

subtest 'threads are followed, and samples are in time order across CPUs' => sub {
    recorded( 'spin.tally', qw(-e task-clock -F 1000 --), workload('spin'), 200, 3 );
    my @samples = csv_rows('spin.tally');
    my ( %in, %tids );
    for my $sample (@samples) {
        $in{ $sample->{function} }++;
        $tids{ $sample->{tid} } = 1;
    }
    is keys %tids, 3, 'all three threads have samples';
    is_deeply [ ( sort { $in{$b} <=> $in{$a} } keys %in )[ 0 .. 2 ] ],
      [qw(spin_most spin_some spin_least)], 'the functions rank as their CPU time does';
    my @times = map { $_->{time_ns} } @samples;
    is_deeply \@times, [ sort { $a <=> $b } @times ], 'times never go back';
    cmp_ok totals_of( 'spin.tally', 'task-clock' )->{total}, '>', 0.9 * 600e6,
      'the total holds the time of all three';
};

subtest 'the defaults' => sub {
    my $result = tally( 'record', workload('pages') );
    like $result->{err}, qr/ (?:task-clock|\S*cycles\S*): /, 'it says which event it sampled';
    my %rows;
    $rows{ $_->{event} }++ for csv_rows(qw(--table totals));
    is $rows{$_}, 1, "$_ is counted once"
      for qw(task-clock context-switches cpu-migrations page-faults);
    my $first = slurp('recording.tally');
    is tally(qw(record -q true))->{err}, q{},    '-q prints nothing';
    is slurp('recording.tally.old'),     $first, 'the earlier default file is kept as .old';
};

subtest 'counting alone' => sub {
    recorded( 'n.tally', qw(-n -e page-faults --count minor-faults --), workload('pages'), 500, 0 );
    my @rows = csv_rows(qw(--table totals n.tally));
    is_deeply [ map { $_->{event} } @rows ], [qw(page-faults minor-faults)],
      '--count replaces the default counts';
    ok $_->{total} >= 500 && $_->{total} < 700, "$_->{event} has the workload's 500" for @rows;
    is scalar csv_rows('n.tally'), 0, 'there are no samples';
};

subtest 'several sampled events keep their own samples and periods' => sub {
    recorded( 'two.tally', '-e', 'page-faults/period=1,name=a/,minor-faults/period=10,name=b/',
        qw(--call-graph none --),
        workload('pages') );
    is samples_by( 'function', qw(-e a two.tally) )->{touch_first}, 4000, 'period 1';
    cmp_ok abs( samples_by( 'function', qw(-e b two.tally) )->{touch_first} - 400 ), '<=', 8,
      'period 10';
    like output_of(qw(tally folded -e a two.tally)), qr/^pages;touch_first 4000$/m,
      '--call-graph none stores no callers';
};

subtest 'the run describes itself' => sub {
    recorded( 'run.tally', q{--}, workload('pages'), 10_000 );
    my $row = run_row('run.tally');
    is $row->{command}, workload('pages') . ' 10000', 'the command';
    is "$row->{host} $row->{kernel}\n", output_of(qw(uname -nr)), 'the machine';
    cmp_ok $row->{max_rss_bytes}, '>=', 11_000 * 4096, 'the peak memory';
  SKIP: {
        skip 'no readelf', 1 if !have_program('readelf');
        my ($id) = output_of( qw(readelf -n), workload('pages') ) =~ /Build ID: (\w+)/;
        skip 'the linker writes no build IDs', 1 if !$id;
        like output_of(qw(tally info --json run.tally)), qr/"program_build_id": ?"$id"/,
          q{the program's build ID};
    }
};

subtest q{the exit code is the workload's} => sub {
    is tally( qw(record -- sh -c), 'exit 7' )->{exit}, 7, 'its own status';
    is_deeply [ @{ run_row('recording.tally') }{qw(status exit_code)} ], [ 'failed', 7 ],
      'which is stored';
    is tally( qw(record -- sh -c), 'kill -USR1 $$' )->{exit}, 128 + POSIX::SIGUSR1(),
      '128 plus its signal';

    spew( 'plain', "#!/bin/sh\n" );
    chmod 0755, spew( 'orphan', "#!/no/such/interpreter\n" );
    my $before = slurp('recording.tally');
    for my $case (
        [ 'no-such-program', 127, qr/command not found/ ],
        [ './plain',         126, qr/Permission denied/ ],
        [ './orphan',        127, qr/interpreter/ ]
      )
    {
        my ( $program, $exit, $reason ) = @{$case};
        my $result = tally( 'record', $program );
        is $result->{exit}, $exit, "$program gives $exit";
        like $result->{err}, $reason, 'with the reason';
        ok slurp('recording.tally') eq $before, 'and the last recording stays';
    }
};

subtest 'the workload starts as it would without the recorder' => sub {
    my @probe = ( qw(sh -c), 'ulimit -n; ls /proc/self/fd; exec grep ^Sig[BI] /proc/self/status' );
    my @limited = ( qw(sh -c), 'trap "" HUP; ulimit -Sn 200; exec "$@"', 'sh' );
    is output_of( @limited, qw(tally record --), @probe ), output_of( @limited, @probe ),
      'its limits, descriptors and signals are the same';
    is tally( { stdin => spew( 'in', "hello\n" ) }, qw(record cat) )->{out}, "hello\n",
      'it has our input and output';
};

subtest 'output' => sub {
    my $result = tally(qw(record -o - -- echo hello));
    like $result->{err}, qr/^hello$/m, q{with -o - the workload's output goes to standard error};
    is tally( 'verify', spew( 'piped.tally', $result->{out} ) )->{exit}, 0,
      'and the stream is a whole recording';

    run( qw(sh -c), 'tally record -F 1000M -e page-faults -o mute.tally true <&- >&- 2>&-' );
    is tally(qw(verify mute.tally))->{exit}, 0, 'messages to a closed stream stay out of the file';

    $result = tally(qw(record -o piped.tally -- touch ran));
    is $result->{exit}, 125, 'an existing file is refused';
    like $result->{err}, qr/--force/, 'with the way out';
    ok !-e 'ran', 'before the workload starts';
    is tally(qw(record -o piped.tally --force true))->{exit}, 0,      '--force replaces it';
    is run_row('piped.tally')->{command},                     'true', 'with the new run';
};

subtest 'mistakes are refused before anything runs' => sub {
    for my $case (
        [ 2,   qr/give one/,        qw(-F 10 -c 10) ],
        [ 2,   qr/give one/,        qw(-a -p 1) ],
        [ 2,   qr/given twice/,     qw(--label a=1 --label a=2) ],
        [ 2,   qr/65528/,           '--call-graph', 'dwarf,70000' ],
        [ 2,   qr/pages/,           qw(-m 0) ],
        [ 2,   qr/milliseconds/,    qw(-I 0) ],
        [ 2,   qr/IDs/,             qw(-p 12x) ],
        [ 125, qr/page-faults/,     qw(-e page-fualts) ],
        [ 125, qr/at least 10000/,  qw(-e task-clock -c 9999) ],
        [ 125, qr/no CPU 8191/,     qw(-C 8191) ],
        [ 125, qr/no running proc/, qw(-p 2147483647) ],
        [ 125, qr/raise -m|x86-64/, qw(-m 1 --call-graph), 'dwarf,65528' ],
      )
    {
        my ( $exit, $reason, @options ) = @{$case};
        my $result = tally( 'record', @options, qw(-o refused.tally -- touch ran) );
        is $result->{exit}, $exit, "@options gives $exit";
        like $result->{err}, $reason, 'and says why';
    }
    ok !-e 'ran' && !-e 'refused.tally', 'nothing was run or written';
    is tally('record')->{exit}, 2, 'a command or a target is needed';
};

done_testing;
