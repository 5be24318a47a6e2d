# DWARF unwinding on arm64, on tests/workloads/frameless.c.
use strict;
use warnings;
use Guest  qw(in_guest);
use Stacks qw(samples_like stacks_of);
use Test::More;

my $record = 'tally record -q -e cycles -c 20011 --call-graph dwarf -m 4096';
my $ran =
  in_guest( map { $_ => "$record -o $_.tally -- frameless $_ 20" } qw(calls signal thread) );

my $from_start = qr/^frameless;_start;(?:[^;]+;){1,2}main/;
my %callers    = (
    calls  => $from_start,
    signal => qr/$from_start;interrupt;(?:[^;]+;)+handler/,
    thread => qr/^frameless;(?!\[truncated)(?:[^;]+;){1,2}run_thread/
);
for my $mode ( sort keys %callers ) {
    is $ran->{$mode}{exit}, 0, "$mode is recorded" or diag $ran->{$mode}{err};
    my $stacks  = stacks_of("$mode.tally");
    my $working = samples_like( $stacks, qr/;leaf_work\b/ ) || -1;
    is samples_like( $stacks, qr/$callers{$mode};outer;aligned;middle;leaf_work\b/ ), $working,
      'and every sample in its loop has all its callers';
    is samples_like( $stacks, qr/\[truncated\].*(\@plt|clock_gettime|\[vdso\])/ ), 0,
      'also in the PLT and the vDSO';
}
ok samples_like( stacks_of('calls.tally'), qr/;leaf_work;getpagesize\@plt$/ ),
  'PLT stubs are named';

done_testing;
