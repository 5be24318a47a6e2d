#!/usr/bin/env perl
# The manual's recipes that need hardware counters. ./app N runs N instructions, each in one cycle.
use strict;
use warnings;
use Guest  qw(in_guest);
use Manual qw(needs_pmu recipes_in went_as_shown);
use Tally  qw(csv_rows run);
use Test::More;

my %recipes = recipes_in('tools/README.md');
my @steps   = map { @{$_} } grep { needs_pmu($_) } @recipes{ sort keys %recipes };

# The guest has no converters. Each recipe names its own file, so they can read it afterwards.
my @live = grep { /^tally (?:record|events|selftest) / } map { $_->{command} } @steps;
my $ran  = in_guest( setup => 'cp /bin/loop app', map { $_ => $_ } @live );
went_as_shown( $_, $ran->{ $_->{command} } // run( qw(sh -ec), $_->{command} ) ) for @steps;

my ($every) = csv_rows(qw(--table totals -e cycles:u every.tally));
ok $every->{total} >= 9000 && $every->{total} < 9100, 'the total at period 1 is the true one';
cmp_ok $every->{throttled}, '>', 8000, 'and most of it was throttled';
is_deeply [ map { $_->{cumulative} } csv_rows('steps.tally') ], [ map { $_ * 1e8 } 1 .. 4 ],
  'there is a row for each 100 million instructions';

done_testing;
