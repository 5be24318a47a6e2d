package Recorder;

# For tests that run `tally record`: whether they can, as whom, and in the background.

use strict;
use warnings;
use Carp qw(croak);
use Exporter qw(import);
use File::Copy qw(cp);
use POSIX qw(_exit WNOHANG);
use Tally qw(build_path csv_rows have_program run slurp tally workload);
use Time::HiRes qw(sleep);

our @EXPORT_OK = qw(why_not_recording why_not_unprivileged unprivileged recorded totals_of
  samples_by with_tracefs kernel_is_at_least start finish wait_until is_running);

my $NOBODY     = 65_534;
my $PATIENCE_S = 120;
my %started;

END { local $? = 0; kill 'KILL', map { -$_ } keys %started }

# The reason to skip tests that sample EVENT (by default, a software one), or '' if there is none.
sub why_not_recording {
    my ($event) = @_;
    my $result = tally( 'record', '-e', $event // 'page-faults', qw(-o /dev/null --force true) );
    croak "tally record exited with $result->{exit}: $result->{err}"
      if $result->{exit} != 0 && $result->{exit} != 125;
    return $result->{exit} ? $result->{err} =~ s/\n.*//sr : q{};
}

# A prefix for a command that needs tracepoints. Where root has not mounted tracefs, it mounts one
# that only that command sees.
sub with_tracefs {
    my @prefix =
      ( qw(unshare -m sh -c), 'mount -t tracefs nodev /sys/kernel/tracing && exec "$@"', 'sh' );
    return if -e '/sys/kernel/tracing/events' || $> || !have_program('unshare');
    return run( @prefix, 'true' )->{exit} ? () : @prefix;
}

sub kernel_is_at_least {
    my ( $major, $minor ) = @_;
    my @version = ( POSIX::uname() )[2] =~ /(\d+)[.](\d+)/;
    return ( $version[0] <=> $major || $version[1] <=> $minor ) >= 0;
}

# Runs a command without privilege. Root's build folder may be closed to others, so the recorder and
# the workloads that the command names as ./tally-record or ./NAME are copied here first.
sub unprivileged {
    my @command = @_;
    for my $name ( map { m{^[.]/([\w-]+)$} } @command ) {
        my ($built) = grep { -f } workload($name), build_path("bin/$name");
        next if -e $name || !$built;
        cp( $built, $name ) or croak "cannot copy $built: $!";
        chmod 0755, $name;
    }
    return run(@command) if $> != 0;
    chmod 0777, q{.};
    my $drop = "\$) = '$NOBODY $NOBODY'; setgid $NOBODY; setuid $NOBODY or die; exec \@ARGV";
    return run( $^X, '-MPOSIX', '-e', $drop, q{--}, @command );
}

sub why_not_unprivileged {
    my $setting = '/proc/sys/kernel/perf_event_paranoid';
    return 'kernel.perf_event_paranoid is not 2' if !-r $setting || slurp($setting) != 2;
    my $result = unprivileged(qw(./tally-record -e page-faults -o /dev/null --force true));
    return $result->{exit} ? 'an ordinary user cannot record here' : q{};
}

# recorded(FILE, ARGUMENT...) records quietly, must succeed, and gives what the workload printed.
sub recorded {
    my ( $file, @arguments ) = @_;
    my $result = tally( 'record', '-q', '--force', '-o', $file, @arguments );
    croak "tally record @arguments: $result->{exit}: $result->{err}" if $result->{exit};
    return $result->{out};
}

# The totals table's row for one event of the file's last run.
sub totals_of {
    my ( $file, $event ) = @_;
    my @rows = grep { $_->{event} eq $event } csv_rows( '--table', 'totals', $file );
    return $rows[-1] // croak "$file has no event $event";
}

# How many samples have each value in a column of the samples table.
sub samples_by {
    my ( $column, @arguments ) = @_;
    my %count;
    $count{ $_->{$column} }++ for csv_rows(@arguments);
    return \%count;
}

# Starts a command in a process group of its own, with its output in NAME.out and NAME.err.
sub start {
    my ( $name, @command ) = @_;
    unlink "$name.out", "$name.err";
    my $pid = fork // croak "cannot fork: $!";
    if ( !$pid ) {
        setpgrp 0, 0;
        local @SIG{qw(INT TERM HUP PIPE)} = ('DEFAULT') x 4;
        open STDIN,  '<', '/dev/null' or _exit(126);
        open STDERR, '>', "$name.err" or _exit(126);
        open STDOUT, '>', "$name.out" or _exit(126);
        exec { $command[0] } @command or _exit(127);
    }
    $started{$pid} = $name;
    wait_until( sub { -e "$name.out" } );
    return $pid;
}

# Waits for what `start` started, and gives { exit, out, err } as `run` does. Whatever it has left in
# its process group is then killed, or with `spare`, when the test ends.
sub finish {
    my ( $pid, %options ) = @_;
    my $status;
    wait_until( sub { waitpid( $pid, WNOHANG ) && defined( $status = $? ) } );
    my $name = $started{$pid};
    if ( !$options{spare} ) {
        kill 'KILL', -$pid;
        delete $started{$pid};
    }
    my $exit   = $status & 127 ? -( $status & 127 ) : $status >> 8;
    my $result = { exit => $exit, out => slurp("$name.out"), err => slurp("$name.err") };
    croak "$name: $result->{err}" if $result->{err} =~ /ERROR: \w+Sanitizer|: runtime error: /;
    return $result;
}

sub wait_until {
    my ($condition) = @_;
    my $deadline = time + $PATIENCE_S;
    until ( $condition->() ) {
        croak 'gave up waiting' if time > $deadline;
        sleep 0.02;
    }
    return;
}

sub is_running {
    my ($pid) = @_;
    my $status = eval { slurp("/proc/$pid/status") } // q{};
    return $status =~ /^State:\s+[RSD]/m;
}

1;
