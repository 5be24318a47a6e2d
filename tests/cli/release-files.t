# A file written by a release opens, whole, in every later one. Nothing in testdata/v1/ is ever
# regenerated: an expected output changes only to correct a wrong result.
use strict;
use warnings;
use File::Basename qw(basename);
use JSON::PP       qw(decode_json);
use Tally          qw(source_path tally output_of slurp parse_csv csv_rows have_program);
use Test::More;

# Later releases may add keys and columns, so only those that are expected are compared.
sub narrowed {
    my ( $got, $expected ) = @_;
    return $got if ref $got ne ref $expected;
    return [ map { narrowed( $got->[$_], $expected->[$_] ) } 0 .. $#{$got} ] if ref $got eq 'ARRAY';
    return $got                                                              if ref $got ne 'HASH';
    return { map { $_ => narrowed( $got->{$_}, $expected->{$_} ) } keys %{$expected} };
}

sub check_table {
    my ( $name, $table, $recording, $path ) = @_;
    my ( $header, @rows ) = parse_csv( slurp($path) );
    my @got = csv_rows( '--table', $table, $table eq 'samples' ? '--stacks' : (), $recording );
    return is_deeply [ map { [ @{$_}{ @{$header} } ] } @got ], \@rows,
      "$name gives its $table table";
}

sub check_dump {
    my ( $sentence, $dump, $path ) = @_;
    my ( $got, $expected ) = map {
        [ map { decode_json($_) } split /\n/ ]
    } $dump, slurp($path);
    return is_deeply narrowed( $got, $expected ), $expected, $sentence;
}

my @recordings = glob source_path('testdata/v1/*.tally');
cmp_ok scalar @recordings, '>=', 6, 'the recordings of release 1.0 are there';
for my $recording (@recordings) {
    my $name     = basename( $recording, '.tally' );
    my $expected = source_path("testdata/v1/expected/$name");
    is tally( 'verify', $recording )->{exit}, 0, "$name is sound";
    check_dump( "$name gives its dump", output_of( qw(tally dump), $recording ),
        "$expected.jsonl" );
    check_table( $name, $_, $recording, "$expected.$_.csv" )
      for qw(samples totals functions intervals runs);
    is output_of( qw(tally folded), $recording ), slurp("$expected.folded"),
      "$name gives its stacks";
  SKIP: {
        skip 'no python3', 1 if !have_program('python3');
        my $dump = output_of( qw(python3 -B), source_path('spec/reader'), $recording );
        check_dump( "$name gives the second reader its dump", $dump, "$expected.jsonl" );
    }
}

done_testing;
