#!/usr/bin/env perl
# What make demo shows, where recording is allowed and where it is not.
use strict;
use warnings;
use Cwd      qw(getcwd);
use Recorder qw(why_not_recording);
use Tally    qw(build_path helper run source_path);
use Test::More;

my $build = getcwd;
symlink build_path($_), $_ for qw(bin tests);
chdir source_path(q{.}) or BAIL_OUT "cannot enter the sources: $!";

my $STORY = qr/true total.*partial periods.*;load_table \d+\n.*^time_ns,comm,/ms;

SKIP: {
    my $why_not = why_not_recording();
    skip $why_not, 2 if $why_not;
    my $demo = run( 'tools/packaging/demo', $build );
    like "$demo->{exit} $demo->{out}", qr/\A0 .*$STORY/s, 'it shows the ledger, stacks and rows';
    unlike $demo->{out}, qr/testdata/, 'of a recording made here';
}

SKIP: {
    my @container = ( helper('sandbox'), 'forbid' );
    skip 'seccomp filters do not work here', 1 if run( @container, 'true' )->{exit};
    my $demo = run( @container, 'tools/packaging/demo', $build );
    like "$demo->{exit} $demo->{out}", qr/\A0 .*not allowed here.*$STORY/s,
      'in a container it says so, and shows a bundled recording';
}

done_testing;
