# tally itself, and what every command has in common.
use strict;
use warnings;
use Tally qw(build_path run tally output_of spew have_program);
use Test::More;

my @commands = map { /tally-(\w+)\z/ } glob build_path('bin/tally-*');
my $overview = output_of('tally');
my $version  = output_of(qw(tally --version));
like $version, qr/\Atally \d+\.\d+\.\d+\n\z/, 'tally has a version';

for my $name (@commands) {
    my $help = output_of( 'tally', 'help', $name );
    like $overview, qr/^  $name  /m,                               "$name is listed";
    like $help,     qr/\AUsage: tally $name .*^Examples:\n  \S/ms, "$name has help with examples";
    is output_of( 'tally', $name, '--version' ), $version, "$name has the same version";
}

SKIP: {
    skip 'no groff', 1 if !have_program('groff');
    my @pages = map { spew( "tally@{$_}.1", output_of( 'tally', @{$_}, '--help=man' ) ) } [],
      map { [$_] } @commands;
    is join( q{}, map { run( qw(groff -man -ww -z), $_ )->{err} } @pages ), q{},
      'groff finds no fault in the man pages';
}

SKIP: {
    skip 'no bash', 2 if !have_program('bash');
    my $script = <<'END';
eval "$(tally --help=completion)"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_tally tally "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo -n "${COMPREPLY[*]}"
END
    is output_of( 'bash', '-c', $script, qw(bash tally rep) ), 'report repack', 'commands complete';
    is output_of( 'bash', '-c', $script, qw(bash tally csv --table t) ), 'totals',
      'and so do the choices of their options';
}

is_deeply [ @{ tally('stta') }{qw(exit err)} ],
  [ 2, "tally: unknown command 'stta'; did you mean 'stat'?\nTry 'tally --help'.\n" ],
  'a misspelt command gets the nearest name';

chmod oct 755, spew( 'job', "#!/bin/sh\n" );
for my $case (
    [ 2,   qr/tally events/,               'list' ],
    [ 2,   qr/tally report a[.]tally/,     'a.tally' ],
    [ 2,   qr{tally record -- [.]/job},    './job' ],
    [ 1,   qr{tally record -n -- [.]/job}, qw(stat ./job) ],
    [ 1,   qr/tally record -n -- true/,    qw(stat -- true) ],
    [ 127, qr{put [.]/ before},            qw(record job) ],
    [ 127, qr/--call-graph/,               qw(record -g dwarf ./job) ],
    [ 127, qr/sh -c/,                      'record', 'ls | wc' ],
  )
{
    my ( $exit, $advice, @arguments ) = @{$case};
    my $result = tally(@arguments);
    like "$result->{exit} $result->{err}", qr/\A$exit .*$advice/s,
      "tally @arguments is shown the way";
}

mkdir 'elsewhere';
symlink build_path('bin/tally'), 'elsewhere/tally';
chmod oct 755, spew( 'elsewhere/tally-own', "#!/bin/sh\necho \"\$@\"\nexit 7\n" );
local $ENV{PATH} = 'elsewhere';
is output_of( 'tally', $commands[0], '--version' ), $version,
  'commands are found beside the target of a link to tally';
is_deeply run(qw(tally own --help -- x)), { exit => 7, out => "--help -- x\n", err => q{} },
  'a program on PATH gets its arguments, and gives the status';

done_testing;
