#!/usr/bin/env perl
# Samples against true totals on hardware counters. `loop N` runs N instructions and under 100 more,
# and in the guest a cycle is an instruction.
use strict;
use warnings;
use Guest qw(in_guest);
use JSON::PP qw(decode_json);
use List::Util qw(max);
use Tally qw(csv_rows output_of);
use Test::More;

my $twelve = join q{,}, map { "instructions/name=copy$_/u" } 1 .. 12;
my $six    = join q{,}, ( split /,/, $twelve )[ 0 .. 5 ];
my $pinned = join q{,}, map { "instructions/name=pinned$_/uD" } 1 .. 7;
my $ran    = in_guest(
    throttled => 'tally record -e cycles:u -c 1 -o throttled.tally -- loop 10000000',
    brief     => 'tally record -e cycles:u -c 1 -o brief.tally -- loop 9000',
    steady    => 'tally record -e cycles:u -c 100000 -o steady.tally -- loop 40000000',
    default   => 'tally record -o default.tally -- loop 10000000',
    absent    => 'tally record -n --count branches,instructions:u -o absent.tally -- loop 8000',
    predicted => "tally events --json -e $twelve",
    twelve    => "tally record -n --count $twelve -o twelve.tally -- loop 100000000",
    short     => "tally record -n --count $twelve -o short.tally -- loop 1000000",
    full      => "tally record -e cycles:u -c 1M --count $six -o full.tally -- processes 50",
    twinless  => "tally record -e cycles:u -c 1 --count $six -o twinless.tally -- loop 1000000",
    pinned    => "tally record -n --count $pinned -o pinned.tally -- loop 10000000",
    denied    => q{sysctl -qw kernel.perf_event_paranoid=2
                   su nobody -c 'tally record -n -o - loop 1000000' >denied.tally},
    crowded   =>
      "tally record -e cycles:u -c 1M --count $twelve -o crowded.tally -- loop 200000000",
);
is $ran->{$_}{exit}, 0, "the step '$_' succeeds" or diag $ran->{$_}{err} for sort keys %{$ran};

sub totals { my ($name) = @_; return csv_rows( qw(--table totals), "$name.tally" ) }
sub summary { my ($name) = @_; return output_of( qw(tally stat), "$name.tally" ) =~ s/\s+/ /gr }

sub is_exactly {
    my ( $row, $instructions, $name ) = @_;
    my $extra = $row->{total} - $instructions;
    return ok( $row->{total_is} eq 'exact' && $extra >= 0 && $extra < 100, $name )
      || diag explain $row;
}

my ($throttled) = totals('throttled');
is_exactly $throttled, 10_000_000, 'cycles at period 1 keep their true total';
cmp_ok $throttled->{throttles}, '>', 0,         'though the kernel throttled the sampler';
cmp_ok $throttled->{throttled}, '>', 9_900_000, 'and nearly all of the total is shown as throttled';

my ($brief) = totals('brief');
is_exactly $brief, 9000, '9,000 instructions are counted as such at period 1';
cmp_ok $brief->{samples}, '<', 1000, 'while the samples are far fewer';
like summary('brief'), qr/throttled [\d,]+ \S+ samples came too fast.*Raise -c/,
  'and stat says why, and what to change';

my ($steady) = totals('steady');
is_deeply [ @{$steady}{qw(samples lost throttled multiplexed unsampled_cause)} ],
  [ 400, 0, 0, 0, 'partial_periods' ], 'at a modest period only the last part of one is unsampled';
is_deeply [ map { "$_->{function} $_->{samples}" }
      grep { $_->{samples} } csv_rows(qw(--table functions steady.tally)) ],
  [ 'most 300', 'rest 100' ], 'and the samples fall where the cycles were spent';

my %default = map { $_->{event} => $_ } totals('default');
cmp_ok $default{cycles}{samples}, '>', 0, 'given a PMU, cycles are sampled by default';
is $default{instructions}{total_is}, 'exact', 'with instructions counted beside them';
like summary('default'), qr/1[.]00 insn per cycle/, 'which gives the instructions per cycle';
like output_of(qw(tally info default.tally)), qr/general +6\n.*fixed +1\n/,
  'the recording holds the capacity of the PMU';

is_deeply [ @{ ( totals('absent') )[0] }{qw(total total_is)} ], [ q{}, 'not_supported' ],
  'an event that the CPU lacks is not supported, rather than 0';

my $prediction = decode_json( $ran->{predicted}{out} );
ok $prediction->{multiplexes}, 'twelve events on six counters are predicted to multiplex';
is_deeply [ map { $_->{percent_running} } @{ $prediction->{events} } ], [ (50) x 12 ],
  'and to run half of the time each';

my @twelve = totals('twelve');
is_deeply [ map { $_->{total_is} } @twelve ], [ ('estimated') x 12 ], 'their totals are estimates';
my $error = max map { abs( $_->{total} / 100_000_000 - 1 ) } @twelve;
cmp_ok $error, '<', 0.01, sprintf 'each within 1%% of the truth (at worst %.2f%%)', 100 * $error;
cmp_ok max( map { abs( $_->{percent_running} - 50 ) } @twelve ), '<', 5,
  'and each ran about as long as predicted';

# The turns can change once during the run, which lets the seventh in.
my @short = totals('short');
is_deeply [ map { "$_->{total_is} '$_->{total}'" } @short[ 7 .. 11 ] ], [ (q{not_counted ''}) x 5 ],
  'in a run shorter than a turn, the last events have no total';
is_exactly $short[5], 1_000_000, 'while one that kept its counter is exact';
like summary('short'), qr/copy12 not counted/, 'and stat says "not counted"';

is( ( totals('twinless') )[0]{total_is},
    'at_least', 'a throttled sampler with no room for a twin gives only a lower bound' );
is_deeply [ map { $_->{total_is} } totals('full') ], [ ('exact') x 7 ],
  'events that just fill the counters are exact, however often the tasks switch';

my @pinned = totals('pinned');
is_exactly $pinned[5], 10_000_000, 'a pinned event that gets a counter is exact';
is_deeply [ @{ $pinned[6] }{qw(total total_is)} ], [ q{}, 'not_counted' ],
  'one that gets none is not counted, rather than 0';

like summary('denied'), qr/cycles 1,000,0\d\d exact, user mode only/,
  'cycles counted without privilege say what they cover';
unlike summary('denied'), qr/GHz/, 'and give no clock rate';

# The period is long because sampling slows the workload during the sampler's own turns, and so
# biases its estimate: by over 1% at a period of 100,000.
my ($crowded) = totals('crowded');
cmp_ok abs( $crowded->{total} / 200_000_000 - 1 ), '<', 0.01,
  'a sampler that takes turns still has a total within 1%';
cmp_ok abs( ( $crowded->{sampled} + $crowded->{multiplexed} ) / 200_000_000 - 1 ), '<', 0.01,
  'of which what was not sampled is put down to multiplexing';
cmp_ok $crowded->{multiplexed}, '>', 50_000_000, 'and that is a large part';

done_testing;
