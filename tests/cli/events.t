#!/usr/bin/env perl
use strict;
use warnings;
use JSON::PP qw(decode_json);
use Tally qw(have_program helper output_of run tally);
use Test::More;

sub survey { my @words = @_; return decode_json( output_of( qw(tally events --json), @words ) ) }

my $machine   = survey();
my %events    = map { $_->{name} => $_ } @{ $machine->{events} };
my $forbidden = $machine->{forbidden};

is $events{'task-clock'}{unit},        'ns', 'a clock is listed with its unit';
is $events{'context-switches'}{alias}, 'cs', 'an event is listed with its alias';
like output_of(qw(tally events cache-ref)) =~ s/\s+/ /gr, qr/last-level cache, not L1/,
  'cache-references is explained, whether or not it can be counted';
is_deeply [ map { $_->{name} } grep { $_->{kind} eq 'software' } @{ survey('clock')->{events} } ],
  [qw(task-clock cpu-clock)], 'a word keeps the events that have it in their name';
is tally(qw(events no-such-thing))->{exit}, 1, 'a word that matches nothing is a failure';

my $misspelt = tally( qw(events -e), 'cs,page-fualts' );
is $misspelt->{exit}, 2, 'an unknown event is a usage error';
like $misspelt->{err}, qr/did you mean page-faults[?]/, 'and gets the nearest name';
unlike tally( 'events', '-e', "cs/name='\e[2J'/" )->{out}, qr/\e/,
  'a name cannot send codes to the terminal';

SKIP: {
    skip "cannot count here: $forbidden", 3 if $forbidden;
    my $list = survey( '-e', 'task-clock', '-e', '{faults,minor-faults},cs:u' );
    is_deeply [ map { [ @{$_}{qw(leader counter percent_running)} ] } @{ $list->{events} } ],
      [ [ 0, 'not_needed', 100 ], ( [ 1, 'not_needed', 100 ] ) x 2, [ 3, 'none', 0 ] ],
      'software events need no counter';
    ok !$list->{multiplexes}, 'so they do not multiplex';
    like $list->{events}[3]{reason}, qr/only in kernel mode/,
      'an event that would always read 0 is not offered as a count';
}

SKIP: {
    my $slots = $machine->{breakpoints} or skip 'no hardware breakpoints here', 1;
    my $list  = survey( '-e', join q{,}, map { 'mem:' . 4096 * $_ . ':w:u' } 1 .. $slots + 1 );
    is_deeply [ map { $_->{status} } @{ $list->{events} } ],
      [ ('available') x $slots, 'no_room' ], 'one breakpoint more than there are has no room';
}

SKIP: {
    skip 'this machine has a PMU, or cannot count', 1 if $forbidden || @{ $machine->{pmus} };
    like output_of(qw(tally events -e cycles)), qr/cycles +none +never.*no hardware counters/s,
      'without a PMU, cycles get no counter and the reason';
}

SKIP: {
    skip 'perf is not installed', 1 if !have_program('perf');
    my @names = grep { !m{/} } map { $_->{name} } @{ survey(qw(hardware cache software))->{events} };
    my ( %ours, %theirs );
    for my $event ( @{ survey( '-e', join q{,}, @names )->{events} } ) {
        my $attr = run( qw(perf stat -vv -e), $event->{name}, 'true' )->{err};
        $attr =~ s/.*?perf_event_attr:(.*?)-----.*/$1/s or next;
        my ($type)   = $attr =~ /^\s*type\s+(\d+)/m;
        my ($config) = $attr =~ /^\s*config\s+(0x\w+)/m;
        next if ( $type // 0 ) > 3;    # a later perf may prefer the PMU's own code
        $theirs{ $event->{name} } = ( $type // 0 ) . q{ } . ( $config // '0x0' );
        $ours{ $event->{name} }   = "$event->{type} $event->{config}";
    }
    skip 'perf shows no attrs here', 1 if !%theirs;
    is_deeply \%ours, \%theirs, keys(%theirs) . ' generic and cache names have the codes of perf';
}

SKIP: {
    my $jailed = run( helper('sandbox'), qw(forbid tally events) );
    skip 'no seccomp here', 2 if $jailed->{exit} == 77;
    is $jailed->{exit}, 0, 'the list is still printed where counting is forbidden';
    like $jailed->{out}, qr/Nothing can be counted: a seccomp filter/, 'with the real cause';
}

done_testing;
