package Manual;

# The recipes of a Markdown page, so that tests run the very commands that a reader copies.
#
# A recipe is the fenced blocks under one heading, as a list of steps { command, shown }. In a
# `console` block each line after "$ " is a command, and the lines below it are its output, with
# "..." for what is left out. An `sh` or `python` block is one command with no output shown.

use strict;
use warnings;
use Exporter qw(import);
use Tally    qw(slurp source_path);
use Test::More;

our @EXPORT_OK = qw(recipes_in needs_pmu went_as_shown);

sub steps_of {
    my ( $language, $text ) = @_;
    return { command => $text, shown => q{} } if $language eq 'sh';
    return { command => "python3 -B <<'END'\n${text}END\n", shown => q{} } if $language eq 'python';
    return if $language ne 'console';
    my ( undef, @steps ) = split /^\$ /m, $text;
    return map { /\A(.*?)\n(.*)/s ? { command => $1, shown => $2 } : () } @steps;
}

# The page's recipes, by heading.
sub recipes_in {
    my ($page) = @_;
    my ( $text, $heading, %recipes ) = slurp( source_path($page) );
    while ( $text =~ /^[#]+ ([^\n]+)|^```(\w*)\n(.*?)^```$/msg ) {
        my ( $title, $language, $block ) = ( $1, $2, $3 );
        $heading = $title // $heading;
        push @{ $recipes{$heading} }, $_ for defined $block ? steps_of( $language, $block ) : ();
    }
    return %recipes;
}

sub needs_pmu {
    my ($steps) = @_;
    return scalar grep { $_->{command} =~ /\b(?:cycles|instructions?)\b/ } @{$steps};
}

# The words of some output, without what differs from one run or machine to the next: figures,
# line breaks, the host, privilege, and the C library's frames below main.
sub wording {
    my ($text) = @_;
    $text =~ s/, \d{4}-\S+, on .*//g;
    $text =~ s/, user mode only//g;
    $text =~ s/;\S+;main;/;main;/g;
    $text =~ s/\b0x[\da-f]+/ADDRESS/g;
    $text =~ s/[-+<>]?\b\d(?:[\d.,]*\d)?(?:[KMG%]| (?:[mun]?s|[KMG]iB|B)\b)?/N/g;
    return join q{ }, split q{ }, $text;
}

# went_as_shown(STEP, { exit, out, err }, EXIT): a test that the command exited with EXIT, by
# default 0, and printed each passage that the page shows.
sub went_as_shown {
    my ( $step, $result, $exit ) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my $printed  = wording("$result->{out}\n$result->{err}");
    my @passages = split /^(?:[.]{3})?\n/m, $step->{shown};
    my @missing  = grep { index( $printed, wording($_) ) < 0 } @passages;
    my ($name)   = $step->{command} =~ /(.*)/;
    return ok( $result->{exit} == ( $exit // 0 ) && !@missing, "as shown: $name" )
      || diag "exit $result->{exit}\n$result->{out}$result->{err}",
      map { "missing:\n$_" } @missing;
}

1;
