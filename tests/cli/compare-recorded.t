# Three commands from two programs to a verdict, on real recordings.
use strict;
use warnings;
use JSON::PP qw(decode_json);
use Recorder qw(recorded why_not_recording);
use Tally    qw(tally workload);
use Test::More;

my $obstacle = why_not_recording();
plan skip_all => $obstacle if $obstacle;

# Without stacks the ring holds a whole run, so that a busy machine loses nothing.
sub series {
    my ( $path, $faults ) = @_;
    return recorded( $path, qw(-e page-faults -c 1 --call-graph none -r 6 --),
        workload('pages'), 4000, $faults );
}

sub gate {
    my @sides = @_;
    return tally( qw(compare --json --by function --min-share 5% --fail-above 25%), @sides );
}

series( 'old',  2000 );
series( 'same', 2000 );
series( 'new',  3000 );

my $grown = gate(qw(old new));
my %rows  = map { $_->{function} => $_ } @{ decode_json( $grown->{out} )->{rows} };
is $grown->{exit},               4,           'a function that grew fails the gate';
is $rows{touch_second}{verdict}, 'increased', 'and is the one that is marked';
is $rows{touch_second}{change},  0.5,         'it grew by half';
is $rows{touch_first}{verdict}, 'no_significant_change', 'the other did not change';
is gate(qw(old same))->{exit},  0,                       'equal runs pass';
is gate(qw(new old))->{exit},   0,                       'and so does an improvement';

done_testing;
