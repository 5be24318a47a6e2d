#!/usr/bin/perl
# Recording the whole machine, and what the recorder does on an older kernel.
use strict;
use warnings;
use Test::More;
use Guest qw(in_guest);
use Recorder qw(samples_by totals_of);
use Tally qw(csv_rows output_of);

my $RECORD = 'tally record -e page-faults -c 1';
my $ran    = in_guest(
    { cpus => 2 },
    all => <<"END",
mkfifo cue done
{ cued cue 2 300 >cued.out; echo >done; } &
until [ -s cued.out ]; do sleep 0.01; done
$RECORD -a -o all.tally -- sh -c 'echo >cue; read x <done; pages 400 200'
END
    one_cpu => <<"END",
$RECORD -C 1 -o one.tally -- sh -c 'taskset 1 pages 400 0; taskset 2 pages 0 200'
END
    both => <<"END",
cued cue 1 300 >pinned.out &
until [ -s pinned.out ]; do sleep 0.01; done
for thread in /proc/\$!/task/*; do taskset -p 1 \${thread##*/}; done
tally record -n -C 1 -p \$! -e page-faults -o elsewhere.tally -- sh -c 'echo >cue; exec sleep 60'
END
    counted => 'tally record -n -a -e cycles,page-faults -o counted.tally -- pages 400 200',
    group   => "tally record -e '{page-faults,minor-faults}:S' -c 100 -o group.tally -- pages",
    level_3 => "su nobody -c 'tally record -o - -- pages 400 200' >level3.tally",
    level_2 => <<'END',
echo 2 >/proc/sys/kernel/perf_event_paranoid
su nobody -c 'tally record -a -o - true' >refused.tally
END
);

is $ran->{$_}{exit}, 0, "the step '$_' succeeds" or diag $ran->{$_}{err}
  for qw(all one_cpu both counted group level_3);

my $folded = output_of(qw(tally folded all.tally));
like $folded, qr/^cued;.*touch_on_cue 600$/m, '-a names a process that was already running';
like $folded, qr/^pages;.*touch_first 400$/m, 'and one that started later';
my $all = totals_of( 'all.tally', 'page-faults' );
is $all->{total_is}, 'exact', 'its total is exact';

# The machine runs on while the sampler starts after its twin, and stops before it.
cmp_ok $all->{unsampled}, '>=', 0, 'and holds every sample';
is $all->{samples} + $all->{unsampled}, $all->{total}, 'with none lost';

my $on_one = samples_by( 'function', 'one.tally' );
is $on_one->{touch_second}, 200,   '-C has what ran on its CPU';
is $on_one->{touch_first},  undef, 'and not what ran on another';
is_deeply [ keys %{ samples_by( 'cpu', 'one.tally' ) } ], [1], 'every sample is from that CPU';
cmp_ok totals_of( 'elsewhere.tally', 'page-faults' )->{total} || 0, '<', 300,
  q{with -p it leaves out the target's work on other CPUs};

cmp_ok totals_of( 'counted.tally', 'page-faults' )->{total}, '>=', 600, '-a -n counts';
is totals_of( 'counted.tally', 'cycles' )->{total_is}, 'exact', 'hardware events too';

my @members = grep { $_->{function} eq 'touch_first' } csv_rows('group.tally');
ok @members > 30 && !grep( { abs( $_->{'count.minor-faults'} - 100 ) > 2 } @members ),
  ':S works whether or not the kernel can inherit it';

like $ran->{level_3}{err}, qr/only times and rusage.*perf_event_paranoid/,
  q{at Debian's level 3 an ordinary user gets times, and the way to more};
cmp_ok totals_of( 'level3.tally', 'page-faults' )->{total}, '>=', 600, 'and counts from rusage';
is $ran->{level_2}{exit}, 125, 'at level 2, -a is refused';
like $ran->{level_2}{err}, qr/perf_event_paranoid/, 'with the remedy';

done_testing;
