#!/usr/bin/env perl
# The program counter every so many instructions, as numbers. `loop N` spends its first three
# quarters in `most` and the last in `rest`, and in the guest a cycle is an instruction.
use strict;
use warnings;
use Guest qw(guest_path in_guest);
use List::Util qw(sum);
use Tally qw(csv_rows output_of);
use Test::More;

my $ran = in_guest(
    every => 'tally record -e instructions -c 100M -I 100 -o every.tally -- loop 480000000',
    group => q{tally record -e '{cycles,instructions}:Su' -c 10M -o group.tally -- loop 48000000},
);
is $ran->{$_}{exit}, 0, "the step '$_' succeeds" or diag $ran->{$_}{err} for sort keys %{$ran};

my %start = map { reverse /^(\w+) T (\w+)$/ } split /\n/,
  output_of( 'aarch64-linux-gnu-nm', guest_path('/bin/loop') );

# Each loop is its function's first two instructions.
sub loop_at {
    my ($address) = @_;
    my ($name) = grep { my $in = hex($address) - hex $start{$_}; $in == 0 || $in == 4 } keys %start;
    return $name // $address;
}

my @every = csv_rows('every.tally');
is_deeply [ map { $_->{cumulative} } @every ], [ map { $_ * 100_000_000 } 1 .. 4 ],
  'there is a row for each 100M instructions';
is_deeply [ map { loop_at( $_->{address} ) } @every ], [qw(most most most rest)],
  'with the address that the program had reached';

my @intervals = csv_rows(qw(--table intervals -e instructions every.tally));
my ($total) = csv_rows(qw(--table totals -e instructions every.tally));
cmp_ok scalar @intervals, '>=', 5, 'a run of 480 ms has an interval for each 100 ms';
is sum( map { $_->{count} } @intervals ), $total->{total}, 'whose counts add up to the total';
cmp_ok abs( $intervals[2]{count} / ( $intervals[2]{end_ns} - $intervals[2]{start_ns} ) - 1 ), '<',
  0.02, q{at the guest's rate of an instruction per nanosecond};

my @group = csv_rows('group.tally');
is_deeply [ map { $_->{event} } @group ], [ ('cycles:u') x 4 ], 'only the leader of a :S samples';
is_deeply [ grep { abs( $_ - 10_000_000 ) > 100 } map { $_->{'count.instructions:u'} } @group ], [],
  q{and each sample holds the member's increment};

done_testing;
