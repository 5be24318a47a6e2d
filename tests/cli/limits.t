#!/usr/bin/env perl
# Every command on files that ask much for their size, under caps on memory and CPU time. What is
# guarded against takes gigabytes or minutes, so the caps are far from what a right command needs.
use strict;
use warnings;
use Conformance qw(reading_commands);
use List::Util qw(any);
use POSIX qw(SIGPIPE);
use Tally qw(have_program is_sanitized output_of run source_path);
use Test::More;

plan skip_all => 'needs python3' if !have_program('python3');
output_of( qw(python3 -B), source_path('tests/conformance/stress.py'), q{.} );

# The sanitizers reserve terabytes of addresses, and are several times slower.
my $MEMORY_KB = is_sanitized() ? 'unlimited' : 256 * 1024;
my $SLOWDOWN  = is_sanitized() ? 10          : 1;

# What cannot be done within the caps, since the content is gigabytes once its IDs are spelt out.
my @NEEDS_MORE = (
    [ qr/every-frame/, qr/folded/ ],    # holds a line at a time
    [ qr/in-every/,    qr/repack/ ],    # gives the library each entry's strings
    [ qr/every-module/, qr/info|dump/ ]    # compare each module's strings
);

# Only the start of the output is taken, since a file may rightly convert to gigabytes.
sub capped {
    my ( $seconds, @command ) = @_;
    $seconds *= $SLOWDOWN;
    local $SIG{PIPE} = 'DEFAULT';
    my $script = qq{ulimit -v $MEMORY_KB; ulimit -t $seconds; { "\$@"; echo \$? >status; } }
      . q{| head -c 200000; exit "$(cat status)"};
    return run( qw(sh -c), $script, 'sh', 'tally', @command );
}

# Whether the command was cut short by that, or found nothing of the kind that it shows.
sub is_excused {
    my ($result) = @_;
    return $result->{exit} == 128 + SIGPIPE
      || $result->{exit} == 1 && $result->{err} =~ /Broken pipe|no selected event|to compare/;
}

# A summary reads no names, so what is wrong with those costs it nothing.
sub is_summary {
    my ($command) = @_;
    return "@{$command}" =~ /\A(?:stat|info (?!--json)|compare (?!--by)|csv --table (?!functions))/;
}

subtest 'what is past a limit is refused within 256 MB and 5 s' => sub {
    for my $file ( glob 'over-*' ) {
        my @wrong = grep {
            my $result  = capped( 5, @{$_} );
            my $refused = $result->{exit} == 1 && $result->{err} =~ /past the format's limit/;
            my $is_unaffected = is_summary($_) && $file =~ /names|text|stack/ && $result->{exit} == 0;
            !$refused && !$is_unaffected
        } reading_commands($file);
        is_deeply [ map { "@{$_}" } @wrong ], [], $file;
    }
};

subtest 'lying sizes and megabytes of garbage are passed over within the same caps' => sub {
    for my $file ( glob 'damaged-*' ) {
        my @wrong = grep {
            my $result = capped( 5, @{$_} );
            $result->{exit} != 3 && !is_excused($result)
        } reading_commands($file);
        is_deeply [ map { "@{$_}" } @wrong ], [], $file;
        next if $file =~ /bomb|count/;
        like capped( 5, qw(folded), $file )->{out}, qr/^demo;main;parse 400$/m,
          'and the runs on both sides are read';
    }
};

subtest 'what is within the limits is converted within 256 MB' => sub {
    for my $file ( glob 'legal-*' ) {
        my @wrong;
        for my $command (qw(verify stat report folded html svg pprof info dump csv compare repack)) {

            next if any { $file =~ $_->[0] && $command =~ $_->[1] } @NEEDS_MORE;
            my @more   = $command eq 'compare' ? $file : $command eq 'repack' ? qw(-o -) : ();
            my $result = capped( 20, $command, $file, @more );
            push @wrong, "$command: $result->{exit}: $result->{err}"
              if $result->{exit} != 0 && !is_excused($result);
        }
        is_deeply \@wrong, [], $file;
    }
};

done_testing;
