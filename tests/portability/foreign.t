#!/usr/bin/env perl
# The library and the converters on another kind of machine, under qemu-user.
use strict;
use warnings;
use Conformance qw(conformance_cases reading_commands);
use File::Basename qw(basename);
use Tally qw(build_path run slurp source_path spew);
use Test::More;

my ( $machine, $emulator, $sysroot ) = @ARGV;
BAIL_OUT('run this with `make test-portability`') if !$sysroot;

sub emulated {
    my ( $program, @arguments ) = @_;
    return run( $emulator, '-L', $sysroot, build_path("$machine/$program"), @arguments );
}

# Runs a command there and here, and says what differs. Both have the same release of zlib, so even
# a gzipped profile does not.
sub differs {
    my ( $command, @arguments ) = @_;
    my $there = emulated( "bin/tally-$command", @arguments );
    my $here  = run( build_path("bin/tally-$command"), @arguments );
    my @parts = grep { $there->{$_} ne $here->{$_} } qw(exit out err);
    return @parts ? "$command @arguments: @parts" : ();
}

my @cases    = conformance_cases();
my @real     = glob q{"} . source_path('testdata/v1') . q{"/*.tally};
my @readable = map { $_->{path} } grep { $_->{exit} != 1 } @cases;
my $joined   = spew( 'joined.tally', map { slurp($_) } @readable );
my $all_real = spew( 'real.tally',   map { slurp($_) } @real );

subtest "$machine: the library passes its own tests" => sub {
    for my $test (qw(containers round_trip library_contract)) {
        my $result = emulated( "tests/portability/$test" );
        is $result->{exit}, 0, $test or diag $result->{out}, $result->{err};
    }
};

subtest "$machine: dump, csv, folded and stat print the same for every file" => sub {
    for my $path ( ( map { $_->{path} } @cases ), @real ) {
        is_deeply [ map { differs( $_, $path ) } qw(dump csv folded stat) ], [],
          basename($path);
    }
};

subtest "$machine: every other converter prints the same" => sub {
    for my $path ( $joined, source_path('testdata/good-extreme-numbers.tally'), $all_real ) {
        my @commands = grep { $_->[0] !~ /repack|symbolize/ } reading_commands($path);
        is_deeply [ map { differs( @{$_} ) } @commands ], [], basename($path);
    }
};

subtest "$machine: a file written there holds the same as one written here" => sub {
    for my $path ( $joined, $all_real ) {
        my @copies = (
            emulated( qw(bin/tally-repack -o -), $path ),
            run( qw(tally repack -o -), $path )
        );
        my ( $there, $here ) =
          map { run( qw(tally dump), spew( 'copy.tally', $_->{out} ) )->{out} } @copies;
        ok length $here && $there eq $here, basename($path);
    }
};

done_testing;
