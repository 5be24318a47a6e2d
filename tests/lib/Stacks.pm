package Stacks;

# Counting the samples of a recording by what their folded stacks look like.

use strict;
use warnings;
use Exporter   qw(import);
use List::Util qw(sum0);
use Tally      qw(output_of);

our @EXPORT_OK = qw(stacks_of samples_like);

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

1;
