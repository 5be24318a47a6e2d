#!/usr/bin/env perl
# The tables, as read by a real spreadsheet.
use strict;
use warnings;
use Cwd qw(abs_path);
use Test::More;
use Tally     qw(run tally output_of slurp have_program parse_csv);
use Recording qw(recording);

my @NAMES =
  ( '=1+1', 'work<int, double>', 'a;b,"c"', "\xc5\xbc\xc3\xb3\xc5\x82w", '@SUM(1)', '-1+2' );
my %IS_TEXT = map { $_ => 1 }
  qw(run_id event comm address module offset function file data_address stack unit total_is
  unsampled_cause count_is command host cpu_model kernel status label.name);
my %GNUMERIC_TYPES = ( 40 => 'number', 60 => 'text' );
my %ENTITIES       = ( lt => q{<},     gt => q{>}, quot => q{"}, amp => q{&}, apos => q{'} );

# Each cell that Gnumeric makes of a file, as "TYPE VALUE" by row and column.
sub spreadsheet_cells {
    my ( $path, $locale ) = @_;
    local $ENV{LC_ALL} = $locale;
    local $ENV{HOME}   = q{.};
    output_of( qw(ssconvert --export-type=Gnumeric_XmlIO:sax:0), $path, 'sheet.xml' );
    my ( $xml, @cells ) = slurp('sheet.xml');
    while ( $xml =~ m{<gnm:Cell Row="(\d+)" Col="(\d+)"(?: ValueType="(\d+)")?[^>]*>([^<]*)<}g ) {
        my ( $row, $column, $type, $value ) = ( $1, $2, $GNUMERIC_TYPES{ $3 // 0 } // 'other', $4 );
        $value =~ s/&(\w+);/$ENTITIES{$1}/g;
        $cells[$row][$column] = $type eq 'number' ? sprintf 'number %.14g', $value : "$type $value";
    }
    return \@cells;
}

# The same, from the columns' types. A spreadsheet may take `started` for a date or leave it as text.
sub expected_cells {
    my @arguments = @_;
    my ( $header, @rows ) = parse_csv( tally( 'csv', '--no-formula-guard', @arguments )->{out} );
    my @cells = ( [ map { "text $_" } @{$header} ] );
    for my $row ( 0 .. $#rows ) {
        for my $column ( grep { length $rows[$row][$_] && $header->[$_] ne 'started' }
            0 .. $#{$header} )
        {
            my $value = $rows[$row][$column];
            $cells[ $row + 1 ][$column] =
              $IS_TEXT{ $header->[$column] } ? "text $value" : sprintf 'number %.14g', $value;
        }
    }
    return \@cells;
}

sub run_named {
    my ($name) = @_;
    my %leaf = ( function => $name, file => $name, line => 3, offset => 0x11e5 );
    return {
        labels => { name => $name },
        facts  => { host => $name },
        events => [
            { name => 'cycles', freq  => 99, value => 100_000_000_000 },
            { name => $name,    value => 7 }
        ],
        samples => [
            {
                stack        => [ 'main', \%leaf ],
                comm         => $name,
                period       => 123_456_789_012,
                address      => 0x4011e5,
                data_address => '18446744073709551615'
            },
            { time_ns => 86_400_000_000_001, period => 61_728_394_506 }
        ]
    };
}

SKIP: {
    skip 'ssconvert (Gnumeric) is not installed', 1 if !have_program('ssconvert');
    recording( 'a.tally', map { run_named($_) } @NAMES );
    my @cases;
    for my $dialect (qw(csv excel tsv excel-eu)) {
        push @cases, map { [ $_, $dialect ] } qw(samples totals functions intervals runs);
    }
    mkdir 'locales' or BAIL_OUT "cannot make a folder: $!";
    my $has_german = run(qw(localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8))->{exit} == 0;
    for my $case (@cases) {
        my ( $table, $dialect ) = @{$case};
        my $is_european = $dialect eq 'excel-eu';
        skip 'localedef cannot make a locale with a decimal comma', 5
          if $is_european && !$has_german;
        local $ENV{LOCPATH} = $is_european ? abs_path('locales') : q{};
        my @arguments =
          ( qw(a.tally --labels --table), $table, $table eq 'samples' ? '--stacks' : () );
        my $path = { tsv => 'table.tsv', 'excel-eu' => 'table.txt' }->{$dialect} // 'table.csv';
        tally( 'csv', @arguments, '--dialect', $dialect, '-o', $path );
        my $cells = spreadsheet_cells( $path, $is_european ? 'de_DE.UTF-8' : 'C.UTF-8' );
        if ( $table eq 'runs' ) { $_->[2] = undef for @{$cells}[ 1 .. $#{$cells} ] }
        is_deeply $cells, expected_cells(@arguments),
"a spreadsheet reads $table as $dialect with numbers as numbers, and addresses and names as text";
    }
}

done_testing;
