package Stacks;

# Counting the samples of a recording by what their folded stacks look like.

use strict;
use warnings;
use Exporter   qw(import);
use List::Util qw(sum0);
use Tally      qw(output_of);
use Test::More;

our @EXPORT_OK = qw(stacks_of samples_like callers_are);

# The number of samples by folded stack. Kernel, JIT and inlined frames end in _[k], _[j] and _[i].
sub stacks_of {
    my @arguments = @_;
    my $folded    = output_of( qw(tally folded --annotate --weight samples), @arguments );
    return { $folded =~ /^(.*) (\d+)$/mg };
}

# How many samples have a stack that matches every pattern.
sub samples_like {
    my ( $stacks, @patterns ) = @_;
    my @matching = keys %{$stacks};
    for my $pattern (@patterns) {
        @matching = grep { /$pattern/ } @matching;
    }
    return sum0 @{$stacks}{@matching};
}

# Every sample in the loop of tests/workloads/frameless.c must have exactly these callers.
sub callers_are {
    my ( $stacks, $callers, $name ) = @_;
    my @working = grep { /;leaf_work\b/ } sort keys %{$stacks};
    my @wrong   = grep { !/$callers;outer;aligned;middle;leaf_work\b/ } @working;
    my $samples = sum0 @{$stacks}{@working};
    return ok( $samples > 20 && !@wrong, $name )
      || diag join "\n", "of $samples samples, these have other callers:", @wrong;
}

1;
