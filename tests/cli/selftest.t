#!/usr/bin/env perl
use strict;
use warnings;
use Recorder qw(with_tracefs);
use TAP::Parser;
use Tally qw(helper run tally);
use Test::More;

sub parse {
    my ($result) = @_;
    my $parser = TAP::Parser->new( { tap => $result->{out} } );
    $parser->run;
    return $parser;
}

# The checks of clocks and hardware depend on the machine's load; the guest runs those.
my @exact  = qw(page breakpoint tracepoint inherited ring getrusage migrations);
my $result = run( with_tracefs(), qw(tally selftest), @exact );
my $tap    = parse($result);
ok $tap->is_good_plan && !$tap->parse_errors, 'the output is TAP';
is $result->{exit}, 0, 'every exact check passes or is skipped' or diag $result->{out};
unlike $result->{out}, qr/# SKIP\s*$/m, 'a skipped check gives its reason';
is tally(qw(selftest no-such-check))->{exit}, 2, 'a word that matches no check is a usage error';

SKIP: {
    my $jailed = run( helper('sandbox'), qw(forbid tally selftest) );
    skip 'no seccomp here', 4 if $jailed->{exit} == 77;
    is scalar parse($jailed)->skipped, parse($jailed)->tests_run,
      'where counting is forbidden, every check is skipped';
    like $jailed->{out}, qr/^ok 1 .* # SKIP a seccomp filter/m, 'with the real cause';

    skip 'cannot count here', 2 if $result->{out} =~ /^ok 1 .* # SKIP/m;
    my $deaf = run( helper('sandbox'), qw(deaf tally selftest touching) );
    is $deaf->{exit}, 1, 'a kernel that counts nothing fails';
    like $deaf->{out}, qr/^not ok 1 .*\n# counted: 0, expected 1,000$/m, 'with both figures';
}

done_testing;
