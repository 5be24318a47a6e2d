# DWARF unwinding on arm64, on tests/workloads/frameless.c.
use strict;
use warnings;
use Guest  qw(in_guest);
use Stacks qw(callers_are samples_like stacks_of);
use Test::More;

# In a second thread the guest's cycles would interrupt only at ticks: see Guest.pm.
my $record = 'tally record -q -c 20011 --call-graph dwarf,16384 -m 4096';
my $ran    = in_guest(
    steps  => 'unwind_steps',
    calls  => "$record -e cycles -o calls.tally -- frameless calls 20",
    signal => "$record -e cycles -o signal.tally -- frameless signal 20",
    thread => "$record -e task-clock -o thread.tally -- frameless thread 20",
);

my $steps = $ran->{steps};
is $steps->{exit}, 0, 'tests/unit/unwind_steps.c passes here too' or diag $steps->{out};
unlike $steps->{out}, qr/# skip/i, 'and skips nothing';

my $from_start = qr/^frameless;_start;(?:[^;]+;){1,2}main/;
my %callers    = (
    calls  => $from_start,
    signal => qr/$from_start;interrupt;(?:[^;]+;)+handler/,
    thread => qr/^frameless;(?!\[truncated)(?:[^;]+;){1,2}run_thread/
);
for my $mode ( sort keys %callers ) {
    is $ran->{$mode}{exit}, 0, "$mode is recorded" or diag $ran->{$mode}{err};
    my $stacks = stacks_of("$mode.tally");
    callers_are $stacks, $callers{$mode}, 'and every sample in its loop has all its callers';
    is samples_like( $stacks, qr/\[truncated\].*(\@plt|clock_gettime|\[vdso\])/ ), 0,
      'also in the PLT and the vDSO';
}

# About one sample in a hundred falls there.
my @with_stubs =
  grep { samples_like( stacks_of("$_.tally"), qr/;leaf_work;getpagesize\@plt$/ ) } keys %callers;
ok scalar @with_stubs, 'PLT stubs are named';

done_testing;
