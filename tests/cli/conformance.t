#!/usr/bin/env perl
# Both readers on the files of testdata/, whose README says what is expected.
use strict;
use warnings;
use Conformance qw(conformance_cases);
use File::Basename qw(basename);
use Tally qw(have_program output_of run slurp source_path tally);
use Test::More;

my @cases = conformance_cases();

# What tally says of each fault, in the form of expected.tsv.
sub faults_told {
    my ($path) = @_;
    my $result = tally( { stdin => $path }, qw(verify -q -) );
    my @told;
    for ( split /\n/, $result->{out} =~ s/ \([\d,]+ bytes? passed over\)$//gmr . $result->{err} ) {
        my ( $offset, $message ) = /: at byte ([\d,]+): (.*)/;
        ( $offset, $message ) = ( 0, $1 ) if !$message && /^tally verify: standard input: (.*)/;
        push @told, [ $offset =~ tr/,//dr, $message ] if $message;
    }
    return \@told;
}

subtest 'tally gives each dump, exit code and error' => sub {
    for my $case (@cases) {
        my $result = tally( 'dump', $case->{path} );
        is_deeply [ $result->{exit}, faults_told( $case->{path} ), split /^/, $result->{out} ],
          [
            $case->{exit}, [ map { [ @{$_}{qw(offset message)} ] } @{ $case->{faults} } ],
            split /^/,     $case->{dump}
          ],
          $case->{name};
    }
};

subtest 'the Python reader gives each dump, exit code and kind of refusal' => sub {
    plan skip_all => 'needs python3' if !have_program('python3');
    my %class = (
        'not a recording' => 'not_a_recording',
        'unsupported'     => 'unsupported',
        'over a limit'    => 'over_limit'
    );
    for my $case (@cases) {
        my $result  = run( { stdin => $case->{path} }, qw(python3 -B), source_path('spec/reader'), q{-} );
        my ($words) = $result->{err} =~ /^[^:]+: (not a recording|unsupported|over a limit): .*\n\z/m;
        my $refusal = $case->{exit} == 1 ? $case->{faults}[-1]{class} : undef;
        is_deeply [ $result->{exit}, $class{ $words // q{} }, split /^/, $result->{out} ],
          [ $case->{exit}, $refusal, split /^/, $case->{dump} ], $case->{name};
    }
};

subtest 'the generator makes exactly the files that are there' => sub {
    plan skip_all => 'needs python3' if !have_program('python3');
    output_of( qw(python3 -B), source_path('tests/conformance/generate.py'), 'made' );
    for my $pattern (qw(*.tally expected.tsv expected/*)) {
        my ( $made, $kept ) = map {
            +{ map { basename($_) => slurp($_) } glob qq{"$_/$pattern"} }
        } 'made', source_path('testdata');
        my %all     = ( %{$made}, %{$kept} );
        my @differs = grep { ( $made->{$_} // 'not made' ) ne ( $kept->{$_} // 'not kept' ) } keys %all;
        is_deeply [ %all ? sort @differs : q{no files} ], [], $pattern;
    }
};

done_testing;
