# Writing results and recordings never costs the user a file.
use strict;
use warnings;
use IPC::Open3 qw(open3);
use POSIX qw(SIGKILL SIGPIPE SIGTERM);
use Tally qw(helper run slurp spew);
use Test::More;

my $plumbing = helper('plumbing');
my $old      = "\x89T\r\nold";
my $new      = "\x89T\r\nnew";
umask 022;

sub put {
    my ( $action, @more ) = @_;
    return run( $plumbing, "--action=$action", '-t', $action eq 'write' ? 'text' : $new, @more );
}

# The same, in a process that may write only a small file.
sub put_too_much {
    my ( $action, @more ) = @_;
    return run( 'sh', '-c', 'ulimit -f 4; exec "$@"',
        'sh', $plumbing, "--action=$action", '-t', $new, '-n', 9999, @more );
}

sub mode_of { my ($path) = @_; return sprintf '%o', ( stat $path )[2] & oct 777 }

subtest 'results' => sub {
    spew( 'out', 'before' );
    chmod oct 640, 'out';
    is put(qw(write -o out --ending=fail))->{exit},      1,        'a command fails';
    is put(qw(write -o out --ending=terminate))->{exit}, -SIGTERM, 'another is terminated';
    like put_too_much(qw(write -o out))->{err}, qr/cannot write out: File too large/,
      'a third runs out of room';
    like put(qw(write -o out ./out))->{err}, qr/also an input/, 'a fourth would overwrite its input';
    is slurp('out'), 'before', 'and the earlier file is still whole';

    symlink 'out', 'link';
    put(qw(write -o link));
    is_deeply [ readlink 'link', slurp('out'), mode_of('out') ], [qw(out text 640)],
      'a link is followed, and the file keeps its mode';
    put(qw(write -o fresh));
    is mode_of('fresh'), 644, 'a new file follows the umask';

    spew( 'kept.tally', $old );
    like put(qw(write -o kept.tally))->{err}, qr/is a recording/, 'a recording is not overwritten';
    is put(qw(write -o /dev/stdout))->{out}, 'text', '/dev/stdout is standard output';
    like put(qw(write -o missing/out))->{err}, qr{missing/out: No such file}, 'a bad path is named';
    my $closed = run( 'sh', '-c', '("$@"; echo $? >status) | true',
        'sh', $plumbing, qw(--action=write -t text -n 999999) );
    is $closed->{err} . slurp('status'), 128 + SIGPIPE . "\n", 'a closed pipe ends it quietly';
};

for my $action (qw(stream rewrite)) {
    subtest "recordings: $action" => sub {
        put( $action, '-o', $action );
        is_deeply [ slurp($action), mode_of($action) ], [ $new, 600 ], 'a new one is private';

        spew( $action, $old );
        like put( $action, '-o', $action )->{err}, qr/exists; use --append/, 'an old one is refused';
        for my $how (qw(--force --append)) {
            put( $action, '-o', $action, $how, "--ending=$_" ) for qw(fail terminate);
            is put_too_much( $action, '-o', $action, $how )->{exit}, 1, "$how can fail";
            is slurp($action), $old, 'and then leaves the old one as it was';
        }
        put( $action, '-o', $action, '--append' );
        is slurp($action), $old . $new, '--append adds to it';
        put( $action, '-o', $action, '--force' );
        is slurp($action), $new, '--force replaces it';

        put( $action, qw(-o never --ending=fail) );
        ok !-e 'never', 'nothing is left of one that was never made';
        like put( $action, qw(-o out --append) )->{err}, qr/not a tally recording/,
          'other files are not appended to';
        is put( $action, '--append', '-o', spew( 'torn', "\x89T" ) )->{exit}, 0,
          'but a torn recording is';
        is put( $action, qw(-o -) )->{out},          $new, '- is standard output';
        is put( $action, qw(-o /dev/null) )->{exit}, 0,    'a device needs no --force';

        spew( 'recording.tally', $old );
        put( $action, '--ending=fail' );
        put($action);
        is_deeply [ map { slurp($_) } qw(recording.tally recording.tally.old) ], [ $new, $old ],
          'the default one is moved to .old, once there is a new one';
    };
}

is put(qw(stream -o stream --force --commit --ending=kill -n 2))->{exit}, -SIGKILL,
  'a committed stream is killed';
is slurp('stream'), $new x 2, 'and keeps all that it wrote';

subtest 'appenders take turns' => sub {
    my @append = ( $plumbing, qw(--action=stream --append -o shared -t) );
    my $first  = open3( my $release, my $first_says, undef, @append, $old, '--ending=wait' );
    like scalar <$first_says>, qr/holding on/, 'one holds the file';
    my $next = open3( my $unused, my $next_says, undef, @append, $new );
    like scalar <$next_says>, qr/waiting for another command/, 'the next says that it waits';
    kill 'TERM', $first;
    waitpid $_, 0 for $first, $next;
    is slurp('shared'), $new, 'and is not lost when the first takes its file back';
};

is_deeply [ glob '.tally-*' ], [], 'no temporary file is left';

done_testing;
