package Interface;

# All that a program can depend on, as a line per fact, so that a later release can be checked to
# have every line of an earlier one. To list a release's:
#
#     perl -Itests/lib -MInterface -e 'print "$_\n" for Interface::all()'

use strict;
use warnings;
use JSON::PP   qw(decode_json);
use List::Util qw(uniq);
use Tally      qw(build_path source_path output_of slurp);

# Values that a release may raise.
my $GROWING = qr/\ATALLY_(?:H|VERSION|FORMAT_VERSION|FIELD_ALL)\b/;

sub symbols {
    my $table = output_of( qw(nm -D --defined-only), build_path('lib/libtally.so') );
    return map { "symbol $_" } $table =~ /^\S+ [^A] (\S+)$/mg;
}

sub members {
    my ( $kind, $name, $body ) = @_;
    my @members = map { s/\A | \z//gr } grep { /\S/ } split $kind eq 'enum' ? qr/,/ : qr/;/, $body;
    return map { "enum $name $_" } grep { !/$GROWING/ } @members if $kind eq 'enum';
    return map { "struct $name $_ $members[$_]" } 0 .. $#members;
}

sub declarations {
    my $header = slurp( source_path('libfmt/tally.h') )          =~ s{/\*.*?\*/}{}gsr;
    my @lines  = map { "macro $_" } grep { !/$GROWING/ } $header =~ /^\#define (.*\S)/mg;
    $header =~ s/^(?:\#|extern "C"|[}]$).*//mg;
    $header =~ s/\s+/ /g;
    while ( $header =~ s/(enum|struct) (\w+) [{](.*?)[}];// ) {
        push @lines, members( $1, $2, $3 );
    }
    return @lines, map { 'function ' . s/\A +//r } grep { /[(]/ } split /;/, $header;
}

sub options {
    my ($command) = @_;
    my $script    = output_of( 'tally', $command, '--help=completion' );
    my ($all)     = $script =~ /&& words='(.*)'/;
    my %choices;
    while ( $script =~ /^ *(-\S+)[)] words='(.*)'/mg ) {
        my ( $spellings, $words ) = ( $1, $2 );
        $choices{$_} = [ 'VALUE', split q{ }, $words ] for split /[|]/, $spellings;
    }
    my @lines;
    for my $option ( split q{ }, $all ) {
        push @lines, map { "option $command $option $_" } @{ $choices{$option} // ['alone'] };
    }
    return @lines;
}

sub columns {
    my ( $table, @command ) = @_;
    my ($header) = output_of( 'tally', @command ) =~ /\A(.*)/;
    my @names    = grep { !/\Alabel[.]/ } split /,/, $header;
    return map { "column $table $_ $names[$_]" } 0 .. $#names;
}

sub paths {
    my ( $path, $value ) = @_;
    return map { paths( "$path\[]", $_ ) } @{$value} if ref $value eq 'ARRAY';
    return                                           if ref $value ne 'HASH';
    return map { ( "$path.$_", paths( "$path.$_", $value->{$_} ) ) } sort keys %{$value};
}

sub json_keys {
    my ( $command, @arguments ) = @_;
    my $value = decode_json( output_of( 'tally', $command, '--json', @arguments ) );
    return uniq paths( "json $command ", $value );
}

sub all {
    my ( $demo, $runs ) = map { source_path("testdata/v1/$_.tally") } qw(demo runs);
    my @commands = map { /tally-(\w+)\z/ } glob build_path('bin/tally-*');
    my @tables   = qw(samples totals functions intervals runs);
    return (
        symbols(),
        declarations(),
        ( map { options($_) } @commands ),
        ( map { columns( $_, 'csv', '--table', $_, $demo ) } @tables ),
        columns( 'compare', qw(compare --csv --group build), $runs ),
        ( map { json_keys( $_, $runs ) } qw(stat report info) ),
        json_keys( qw(compare --group build), $runs ),
    );
}

1;
