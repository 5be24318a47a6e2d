#!/usr/bin/perl
# Repeating, labelling and appending.
use strict;
use warnings;
use List::Util qw(max uniq);
use Test::More;
use Tally qw(csv_rows have_program run slurp tally workload);
use Recorder qw(finish recorded start wait_until why_not_recording);

sub runs_in { my ($file) = @_; return csv_rows( '--table', 'runs', $file ) }

subtest 'warm-ups run but are not kept' => sub {
    my $out = recorded( 'five.tally', qw(-r 3 --warmup 2 --label commit=a=1 --label os=linux echo x) );
    is $out, "x\n" x 5, 'the command runs five times';
    my @runs = runs_in('five.tally');
    is scalar( uniq map { $_->{run_id} } @runs ), 3, 'three runs have IDs of their own';
    is_deeply [ map { "$_->{'label.commit'} $_->{'label.os'}" } @runs ], [ ('a=1 linux') x 3 ],
      'each has the labels';
};

subtest 'each run is whole' => sub {
    my $why_not = why_not_recording();
    plan skip_all => $why_not if $why_not;
    recorded( 'pages.tally', qw(-r 3 -e page-faults -c 1), workload('pages') );
    my %first;
    $first{ $_->{run} }++ for grep { $_->{function} eq 'touch_first' } csv_rows('pages.tally');
    is_deeply \%first, { 1 => 4000, 2 => 4000, 3 => 4000 }, 'with its own named samples';
    ok $_->{total} >= 6000 && $_->{total} < 6500, 'and its own total'
      for csv_rows(qw(--table totals -e page-faults pages.tally));

    recorded( 'small.tally', qw(-r 3 -e page-faults -c 1), workload('flood'), 100_000 );
    my ( $earliest, @later ) = map { $_->{max_rss_bytes} } runs_in('small.tally');
    cmp_ok max(@later), '<', 1.5 * $earliest, q{later runs are not charged the recorder's memory};
};

subtest 'a failing run is stored, ends the series and sets the exit code' => sub {
    my $second_fails = 'echo >>count; [ "$(wc -l <count)" -lt 2 ] || exit 9';
    my $result       = tally( qw(record -r 5 -o failing.tally -- sh -c), $second_fails );
    is $result->{exit}, 9, 'the exit code';
    like $result->{err}, qr/run 2 of 5 failed with status 9/, 'the message';
    is_deeply [ map { $_->{status} } runs_in('failing.tally') ], [qw(complete failed)], 'the file';

    $result = tally(qw(record --warmup 1 -o cold.tally false));
    is $result->{exit}, 1, 'a failing warm-up sets it too';
    like $result->{err}, qr/warm-up 1 failed/, 'and says so';
    ok !-e 'cold.tally', 'and leaves no file';
};

subtest 'an interrupted series keeps its runs' => sub {
    my $script = '[ -e once ] || exec touch once; touch twice; exec sleep 600';
    my $pid    = start( 'series', qw(tally record -r 5 -o cut.tally -- sh -c), $script );
    wait_until( sub { -e 'twice' } );
    kill 'INT', $pid;
    my $result = finish($pid);
    is $result->{exit}, 130, 'the exit code';
    like $result->{err}, qr/interrupted after 2 of 5 runs/, 'the message';
    is_deeply [ map { $_->{exit_code} } runs_in('cut.tally') ], [ 0, 130 ], 'the file';
};

subtest 'appending never rewrites' => sub {
    my $before = slurp('five.tally');
    is tally(qw(record --append -o five.tally true))->{exit}, 0, 'it succeeds';
    ok substr( slurp('five.tally'), 0, length $before ) eq $before, 'the old bytes stay';
    is scalar runs_in('five.tally'), 4, 'and a run follows them';
};

subtest 'recorders that append at once lose nothing' => sub {
    my @pids = map { start( $_, qw(tally record --append -o shared.tally -r 10 --label), "by=$_", 'true' ) }
      qw(a b c);
    is finish($_)->{exit}, 0, 'a recorder succeeds' for @pids;
    my %runs;
    $runs{ $_->{'label.by'} }++ for runs_in('shared.tally');
    is_deeply \%runs, { a => 10, b => 10, c => 10 }, 'every run is there';
    is tally(qw(verify shared.tally))->{exit}, 0, 'and sound';
};

subtest 'a terminal shows progress' => sub {
    plan skip_all => 'no script(1) to make a terminal'
      if !have_program('script') || run(qw(script -qec true /dev/null))->{exit};
    local $ENV{TERM} = 'xterm';
    like run( qw(script -qec), 'tally record -n -r 3 sleep 0.5', '/dev/null' )->{out},
      qr/run 3 of 3, about \d+:\d\d left/, 'with the time left';
};

done_testing;
