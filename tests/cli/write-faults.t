#!/usr/bin/env perl
# What every command that reads recordings does when it cannot write.
use strict;
use warnings;
use Conformance qw(reading_commands);
use POSIX qw(SIGPIPE mkfifo);
use Tally qw(have_program is_sanitized run slurp source_path spew);
use Test::More;

my $input    = source_path('testdata/good-several-runs.tally');
my @commands = reading_commands($input);

sub rewrites { my ($command) = @_; return $command->[0] =~ /repack|symbolize/ }

# The command, made to replace a file.
sub into {
    my ( $path, $command ) = @_;
    return ( grep { !/\A-o?\z/ } @{$command} ), '-o', $path, rewrites($command) ? '--force' : ();
}

sub in_shell { my ( $script, @words ) = @_; return run( qw(sh -c), $script, 'sh', 'tally', @words ) }
sub name_of  { my ($command) = @_;          return join q{ }, grep { $_ ne $input } @{$command} }

subtest 'a full device is an error' => sub {
    plan skip_all => 'no /dev/full' if !-c '/dev/full';
    for my $command (@commands) {
        my $result = in_shell( 'exec "$@" >/dev/full', @{$command} );
        like "$result->{exit} $result->{err}", qr/\A1 .*cannot write standard output: No space/s,
          name_of($command);
    }
};

subtest 'a file size limit leaves the earlier file, and no other' => sub {
    mkdir 'limited';
    for my $command (@commands) {
        spew( 'limited/out', 'earlier' );

        # The limit would hold for a file of messages too, but does not for a pipe.
        my $said = in_shell( '{ (ulimit -f 0; exec "$@" 2>&1); echo "exit $?"; } | cat; ls -A limited',
            into( 'limited/out', $command ) )->{out};
        like $said . slurp('limited/out'), qr{limited/out: File too large\nexit 1\nout\nearlier\z},
          name_of($command);
    }
};

subtest 'a disk that fills leaves the earlier recording, and no other file' => sub {
    mkdir 'small';
    my $mount = 'mount -t tmpfs -o size=64k none small';
    plan skip_all => 'cannot mount a small file system' if run( qw(unshare -m sh -c), $mount )->{exit};
    spew( 'big.tally', slurp($input) x 300 );
    my $script = qq{$mount; cp "\$0" small/out; "\$@"; echo \$?; ls -A small; cmp "\$0" small/out};
    for my $command ( [qw(repack --force)], [qw(repack --append)], [qw(symbolize --force)] ) {
        my $result = run( qw(unshare -m sh -c), $script, $input, 'tally', @{$command},
            qw(big.tally -o small/out) );
        is "$result->{out}$result->{exit}", "1\nout\n0", "@{$command}";
        like $result->{err}, qr{small/out: No space}, 'with the cause';
    }
};

subtest 'a closed pipe ends a converter quietly, and is an error for a recording' => sub {
    mkfifo( 'pipe', oct 600 ) or BAIL_OUT("cannot make a FIFO: $!");
    local $SIG{PIPE} = 'DEFAULT';
    for my $command (@commands) {
        my $result = in_shell( 'exec 3<>pipe >pipe 3<&-; exec "$@"', @{$command} );
        my $ending = "$result->{exit} " . ( $result->{err} =~ /(cannot write .*)/ ? $1 : 'quiet' );
        is $ending,
          rewrites($command) ? '1 cannot write standard output: Broken pipe' : -SIGPIPE . ' quiet',
          name_of($command);
    }
};

subtest 'a recording is synced before it gets its name, and its folder afterwards' => sub {
    plan skip_all => 'needs strace, and leave to trace'
      if !have_program('strace') || run(qw(strace true))->{exit};
    plan skip_all => 'the leak checker cannot run under a tracer' if is_sanitized();
    for my $command ( grep { rewrites($_) } @commands ) {
        run( qw(strace -y -o calls -e), 'trace=/^(write|f(data)?sync|rename.*)$',
            'tally', into( 'synced.tally', $command ) );
        my @steps = map {
                /^write\(\d+<.*\/\.tally-/     ? 'write'
              : /^rename.*"synced\.tally".* = 0/ ? 'rename'
              : /sync\(\d+<.*tally(?:-\w{6})?>\) += 0/ && !/tally-test-\w+>/ ? 'sync'
              : /sync\(.* = 0/                 ? 'sync-folder'
              : ()
        } split /\n/, slurp('calls');
        like "@steps", qr/\A(?:write )+sync rename (?:sync )?sync-folder\z/, $command->[0];
    }
};

done_testing;
