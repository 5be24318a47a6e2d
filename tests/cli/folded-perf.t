#!/usr/bin/env perl
# Folded stacks of an imported file against the stacks that perf itself prints for it.
use strict;
use warnings;
use Test::More;
use List::Util qw(sum0);
use Tally      qw(tally run output_of workload have_program);

plan skip_all => 'perf is not installed' if !have_program('perf');
local $ENV{HOME} = q{.};    # where perf keeps its copies of binaries

# The frames from main down. Above it there are no frame pointers, and perf prints as callers the
# stray words that tally cuts off. Frames outside the workload are "*": libraries and the kernel
# give several names to one address, and either program may choose any.
sub simplified {
    my ( $own, @frames ) = @_;
    shift @frames while @frames && $frames[0] ne 'main';
    return join q{;}, map { $own->{$_} ? $_ : q{*} } @frames;
}

sub stacks_from_perf {
    my ($program) = @_;
    my ( %own, @samples );
    my $script = output_of( qw(perf script --no-inline -i perf.data -F), 'comm,period,ip,sym,dso' );
    for my $sample ( split /\n\n/, $script ) {
        my ( $head, @lines ) = split /\n/, $sample;
        my ( $comm, $period ) = $head =~ /^\s*(\S+) +(\d+)/
          or BAIL_OUT "perf script printed: $head";
        my @frames = map { [/^\s*[0-9a-f]+ (.*) \((.*)\)$/] } reverse @lines;
        $own{ $_->[0] } = 1 for grep { $_->[1] =~ m{/$program$} && $_->[0] !~ /^\[|\@plt/ } @frames;
        push @samples, [ $comm, $period, map { $_->[0] } @frames ];
    }
    my %weights;
    for my $sample (@samples) {
        my ( $comm, $period, @frames ) = @{$sample};
        $weights{ "$comm;" . simplified( \%own, @frames ) } += $period;
    }
    return \%own, \%weights;
}

sub stacks_from_tally {
    my ($own) = @_;
    my %weights;
    for my $line ( split /\n/, tally(qw(folded a.tally))->{out} ) {
        my ( $stack, $weight ) = $line =~ /^(.*) (\d+)$/;
        my ( $comm, @frames ) = split /;/, $stack;
        $weights{ "$comm;" . simplified( $own, @frames ) } += $weight;
    }
    return \%weights;
}

my @cases = (
    [ 'pages',     [qw(-e page-faults -c 1)],   400, 200 ],
    [ 'call_tree', [qw(-e task-clock -F 2000)], 200 ]
);
for my $case (@cases) {
    my ( $program, $options, @arguments ) = @{$case};
  SKIP: {
        my $recorded = run( qw(perf record -g --no-bpf-event -o perf.data),
            @{$options}, q{--}, workload($program), @arguments );
        skip 'perf cannot record here', 2 if $recorded->{exit};
        output_of(qw(tally import perf.data --force -o a.tally));
        my ( $own, $expected ) = stacks_from_perf($program);
        ok $own->{main} && sum0( values %{$expected} ), "perf names the stacks of $program";
        is_deeply stacks_from_tally($own), $expected, 'and each has the same weight when folded';
    }
}

done_testing;
