package Conformance;

# The files of testdata/, and the commands that read such files.

use strict;
use warnings;
use Exporter qw(import);
use Tally qw(slurp source_path);

our @EXPORT_OK = qw(conformance_cases reading_commands);

# Each is { name, path, exit, dump, faults => [ { class, offset, message }... ] }.
sub conformance_cases {
    my ( undef, @rows ) = split /\n/, slurp( source_path('testdata/expected.tsv') );
    my ( @cases, %by_file );
    for (@rows) {
        my ( $file, $exit, $class, $offset, $message ) = split /\t/;
        my $name = $file =~ s/\.tally\z//r;
        my $dump = source_path("testdata/expected/$name.jsonl");
        if ( !$by_file{$file} ) {
            push @cases,
              $by_file{$file} = {
                name   => $name,
                path   => source_path("testdata/$file"),
                exit   => $exit,
                dump   => -e $dump ? slurp($dump) : q{},
                faults => []
              };
        }
        next if $class eq q{-};
        push @{ $by_file{$file}{faults} }, { class => $class, offset => $offset, message => $message };
    }
    return @cases;
}

# Every way to read FILE, each as the arguments of tally. All write to standard output.
sub reading_commands {
    my ($file) = @_;
    my @commands = (
        qw(stat report folded html svg pprof info dump verify csv),
        ( map { "csv --table $_" } qw(totals functions intervals runs) ),
        ( map { "$_ --json" } qw(stat report info) ),
        'csv --stacks --labels',
        'folded --gaps',
        'repack -o -',
        'symbolize -o -'
    );
    return ( map { [ split(q{ }), $file ] } @commands ), [ 'compare', $file, $file ],
      [ qw(compare --by function), $file, $file ];
}

1;
