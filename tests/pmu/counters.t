#!/usr/bin/env perl
# What the guest's PMU is, as events, selftest and the refusals tell it. QEMU's Cortex-A57 has six
# general counters and one for cycles.
use strict;
use warnings;
use Guest qw(in_guest);
use JSON::PP qw(decode_json);
use Test::More;

my $seven = join q{,}, ('instructions') x 7;
my $ran   = in_guest(
    selftest  => 'tally selftest',
    catalogue => 'tally events --json',
    fits      => 'tally events --json -e cycles,cycles,branches,r8,r8,r8,r8,inst_retired',
    overfull  => "tally events --json -e '{$seven}'",
    level_3   => q{su nobody -c 'tally events --json -e cycles'},
    level_2   => q{sysctl -qw kernel.perf_event_paranoid=2
                   su nobody -c 'tally events --json -e cycles,cycles:k,branches'},
    unprivileged => q{su nobody -c 'tally selftest instruction'},
);

sub survey { my ($step) = @_; return decode_json( $ran->{$step}{out} ) }

sub column {
    my ( $step, $key ) = @_;
    return [ map { $_->{$key} } @{ survey($step)->{events} } ];
}

is $ran->{selftest}{exit}, 0, 'selftest passes' or diag $ran->{selftest}{out};
is_deeply [ $ran->{selftest}{out} =~ /(\w+) # SKIP/g ], [qw(migrations branches)],
  'and skips only what the guest lacks: a second CPU, and a counter of branches';
like $ran->{unprivileged}{out}, qr/^# counted: 2,000,000,/m,
  'the loop counts exactly, even without privilege';

my ($pmu) = @{ survey('catalogue')->{pmus} };
is_deeply [ @{$pmu}{qw(general fixed fixed_for source)} ], [ 6, 1, ['cycles'], 'probe' ],
  'growing groups find six general counters and a fixed one for cycles';
my @hardware = grep { $_->{kind} eq 'hardware' } @{ survey('catalogue')->{events} };
is_deeply [ map { $_->{name} } grep { $_->{status} eq 'available' } @hardware ],
  [qw(cycles instructions)], 'only the two events that QEMU counts are offered';

is_deeply column( 'fits', 'counter' ), [ qw(fixed general none), ('general') x 5 ],
  'each event is given a fixed counter, a general one or none';
ok !survey('fits')->{multiplexes}, 'an event that is not supported crowds nobody out';

is_deeply column( 'overfull', 'percent_running' ), [ (0) x 7 ], 'a group of seven never runs';
like column( 'overfull', 'reason' )->[6], qr/split the group/, 'and is told to split';

like survey('level_3')->{forbidden}, qr/perf_event_paranoid is 3/, q{Debian's level 3 is named};
is_deeply column( 'level_2', 'status' ), [qw(user_mode_only needs_privilege not_supported)],
  'at level 2 a lack of privilege is told from an absent event, though both give EACCES';

done_testing;
