#!/usr/bin/env perl
# A hybrid CPU from end to end: a made-up sysfs says that each of the guest's two CPUs has a PMU of
# its own. On two CPUs the emulator's counts are only roughly right.
use strict;
use warnings;
use Guest qw(in_guest);
use JSON::PP qw(decode_json);
use Tally qw(csv_rows);
use Test::More;

my $ran = in_guest(
    { cpus => 2 },
    disguise => <<'SCRIPT',
devices=/sys/bus/event_source/devices
mkdir -p /tmp/pmus/big /tmp/pmus/little
tee /tmp/pmus/big/type </$devices/armv8_pmuv3/type >/tmp/pmus/little/type
echo 0 >/tmp/pmus/big/cpus
echo 1 >/tmp/pmus/little/cpus
mount --bind /tmp/pmus $devices
SCRIPT
    events => 'tally events --json -e cycles',
    both   => q{tally record -e cycles:u -c 100000 -o both.tally -- \\
                sh -c 'taskset 1 loop 30000000; taskset 2 loop 10000000'},
    one => 'taskset 1 tally record -n --count cycles:u -o one.tally -- loop 10000000',
);
is $ran->{$_}{exit}, 0, "the step '$_' succeeds" or diag $ran->{$_}{err} for sort keys %{$ran};

is_deeply [ map { "@{$_}{qw(name cpus general fixed)}" }
      @{ decode_json( $ran->{events}{out} )->{pmus} } ],
  [ 'big 0 6 1', 'little 1 6 1' ], 'the counters of each kind of core are found';

my %both = map { $_->{event} => $_ } csv_rows(qw(--table totals both.tally));
is_deeply [ map { int $both{"$_/cycles/u"}{total} / 10_000_000 } qw(big little) ], [ 3, 1 ],
  'each kind of core counts its own work';
my %cpus = map { ( "$_->{event} $_->{cpu}" => 1 ) } csv_rows('both.tally');
is_deeply [ sort keys %cpus ], [ 'big/cycles/u 0', 'little/cycles/u 1' ], 'and samples it';

is_deeply [ map { $both{"$_/cycles/u"}{total_is} } qw(big little) ], [qw(exact exact)],
  'time on the other kind of core is not taken for multiplexing';

my ( $used, $unused ) = csv_rows(qw(--table totals one.tally));
is int $used->{total} / 10_000_000, 1, 'a run on one kind of core is counted there';
is_deeply [ @{$unused}{qw(total total_is)} ], [ 0, 'exact' ], 'and is exactly 0 on the other';

done_testing;
