#!/usr/bin/env perl
# Public perf.data files against the figures that an independent parser found in them. TALLY_CORPUS
# names a folder that holds the files and their expected.csv.

use strict;
use warnings;
use List::Util qw(sum0);
use Tally      qw(tally csv_rows parse_csv slurp);
use Test::More;

my $corpus = $ENV{TALLY_CORPUS};
plan skip_all => 'TALLY_CORPUS does not name a folder of perf.data files'
  if !$corpus || !-f "$corpus/expected.csv";
plan skip_all => 'this Perl has no 64-bit integers' if length pack( 'J', 0 ) < 8;

sub expected_by_file {
    my ( $header, @rows ) = parse_csv( slurp("$corpus/expected.csv") );
    my %by_file;
    for my $cells (@rows) {
        my %row = map { $header->[$_] => $cells->[$_] } 0 .. $#{$header};
        $by_file{ $row{file} }[ $row{event_index} ] = \%row;
    }
    return %by_file;
}

# Sums wrap at 2^64, as the expected ones do.
sub address_sum {
    my @addresses = @_;
    my ( $high, $low ) = ( 0, 0 );
    for my $address (@addresses) {
        my $digits = sprintf '%016s', substr $address, 2;
        $high += hex substr $digits, 0, 8;
        $low += hex substr $digits, 8;
    }
    return sprintf '0x%x', ( ( $high + ( $low >> 32 ) ) & 0xffff_ffff ) << 32 | $low & 0xffff_ffff;
}

sub check_file {
    my ( $file, $events ) = @_;
    is tally( 'import', "$corpus/$file", qw(-o a.tally --force) )->{exit}, 0, 'it imports whole';
    my @totals  = csv_rows(qw(--table totals a.tally));
    my @samples = csv_rows('a.tally');
    my %addresses;
    push @{ $addresses{ $_->{event} } }, $_->{address} for @samples;

    is_deeply [
        map { [ @{$_}{qw(samples sampled)}, address_sum( @{ $addresses{ $_->{event} } // [] } ) ] }
          @totals ],
      [ map { [ @{$_}{qw(samples sampled_total ip_sum)} ] } @{$events} ],
      'each event has its samples, periods and addresses';
    is sum0( map { $_->{lost_samples} } @totals ),
      $events->[0]{file_lost_records} + $events->[0]{file_lost_samples}, 'the losses agree';
    is sum0( map { $_->{throttles} } @totals ), $events->[0]{file_throttles}, 'the throttles agree';
    is scalar( grep { $_->{total_is} eq 'exact' } @totals ), 0, 'no total is called exact';
    my @times = map { $_->{time_ns} } @samples;
    is scalar( grep { $times[$_] < $times[ $_ - 1 ] } 1 .. $#times ), 0,
      'samples are in time order';
    return;
}

my %expected = expected_by_file();
for my $file ( sort keys %expected ) {
    subtest "$file gives the expected figures" => sub { check_file( $file, $expected{$file} ) };
}

done_testing;
