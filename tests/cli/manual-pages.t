#!/usr/bin/env perl
# The Markdown pages agree with the tree: their links, the files that they name, and their lists.
use strict;
use warnings;
use File::Basename qw(dirname);
use File::Find     qw(find);
use Tally          qw(build_path is_sanitized output_of slurp source_path spew);
use Recording      qw(recording);
use Test::More;

my $root  = source_path(q{});
my @pages = ('README.md');
find(
    sub { push @pages, substr $File::Find::name, length $root if /[.]md\z/ },
    map { source_path($_) } qw(libfmt spec testdata tests tools)
);

sub prose_of {
    my ($path) = @_;
    return slurp($path) =~ s/^```.*?^```$//msgr;
}

# As GitHub makes them from the headings.
sub anchors_of {
    my ($path) = @_;
    return map { lc( s/[^\w -]//gr =~ tr/ /-/r ) } prose_of($path) =~ /^#+ (.+)/mg;
}

sub resolves {
    my ( $page, $link ) = @_;
    my ( $file, $anchor ) = split /#/, $link;
    my $path = length $file ? dirname($page) . "/$file" : $page;
    return -e $path && ( !$anchor || grep { $_ eq $anchor } anchors_of($path) );
}

for my $page ( sort @pages ) {
    my $prose = prose_of("$root$page");
    my @links = grep { !/^\w+:/ } ( $prose =~ s/`[^`\n]*`//gr ) =~ /\]\(([^)\s]+)\)/g;
    is_deeply [ grep { !resolves( "$root$page", $_ ) } @links ], [], "the links of $page resolve";
    my @paths = $prose =~ m{`((?:libfmt|spec|testdata|tests|tools)/[\w./-]*)`}g;
    is_deeply [ grep { !-e "$root$_" && !/NAME|count[.]c/ } @paths ], [],
      'the files that it names exist';
}

my $readme = slurp("${root}README.md");
is_deeply [ grep { m{^spec/[^/]+$} && $readme !~ /^[|] \[\Q$_\E\]/m } @pages ], [],
  q{the README's table has every page of spec/};

my ($table) = slurp("${root}tools/README.md") =~ /^## Commands(.*?)^## /ms;
is_deeply [ sort $table =~ /^[|] `(\w+)`/mg ],
  [ sort map { /tally-(\w+)\z/ } glob build_path('bin/tally-*') ],
  q{the manual's table has every command};

SKIP: {
    skip q{the layers need the sanitizers' libraries}, 1 if is_sanitized();
    spew( 'count.c', slurp("${root}spec/architecture.md") =~ /^```c\n(.*?)^```/ms );
    my @layers = map { build_path("obj/$_.a") } qw(cli support libfmt);
    output_of(
        qw(cc -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Wall -Werror -o tally-count count.c),
        "-I${root}libfmt", "-I${root}tools", @layers, qw(-lcsv -lz -lm -pthread) );
    recording( 'recording.tally',
        { samples => [ { repeat => 7, comm => 'make' }, { repeat => 2 } ] } );
    is output_of(qw(./tally-count --comm make)), "7\n", 'the converter in architecture.md works';
}

done_testing;
