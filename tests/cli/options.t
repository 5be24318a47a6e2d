# Parsing command lines, and the text that every command writes.
use strict;
use warnings;
use JSON::PP qw(decode_json);
use Tally qw(helper run output_of have_program);
use Test::More;

my $plumbing = helper('plumbing');

sub parsed {
    my @arguments = @_;
    return decode_json( output_of( $plumbing, @arguments ) );
}

is_deeply parsed(qw(--text=a --text b -tc -t d -fte -t -f --text=))->{texts},
  [ qw(a b c d e -f), q{} ], 'a value is taken in each of its spellings';
is_deeply [ @{ parsed(qw(a -f - b -- -n 3)) }{qw(operands repeat)} ], [ [qw(a - b -n 3)], 1 ],
  'options may follow operands, but not --';
is_deeply parsed(qw(--label a=b=c --label d=))->{labels}, { a => 'b=c', d => q{} },
  'a label splits at its first equals sign';

for my $case (
    [ ['--lable=x'],     'unknown option --lable; did you mean --label?' ],
    [ ['--rep=3'],       'unknown option --rep; did you mean --repeat?' ],
    [ ['-label'],        'unknown option -label; did you mean --label?' ],
    [ ['-z'],            'unknown option -z' ],
    [ ['-n'],            '-n needs a value: -n N' ],
    [ ['--flag=no'],     '--flag takes no value' ],
    [ [qw(-n 0)],        q{-n takes a whole number from 1 to 1,000,000, not '0'} ],
    [ [qw(--label =b)],  q{--label takes KEY=VALUE, not '=b'} ],
    [ ["--ending=\e[m"], q{--ending takes close, fail, terminate, kill or wait, not '\x1b[m'} ],
  )
{
    my ( $arguments, $complaint ) = @{$case};
    is_deeply run( $plumbing, @{$arguments} ),
      { exit => 2, out => q{}, err => "tally plumbing: $complaint\nTry 'tally plumbing --help'.\n" },
      "a usage error says: $complaint";
}

is run( $plumbing, '--ending=fail' )->{err}, "tally plumbing: giving up on two\\x0alines\n",
  'a message is one line, whatever its arguments hold';

my $json = output_of( $plumbing, '-t', "</script>\"\\\n\e\xff\xc3\xa9\xe2\x80\xa8" );
is decode_json($json)->{texts}[0], "</script>\"\\\n\e\\xff\x{e9}\x{2028}", 'any bytes make valid JSON';
unlike $json, qr/[<\e]|\n./, 'which holds no < and no raw control';
like $json, qr/:18446744073709551615,/, 'and whose integers are exact';

is output_of( $plumbing, '--action=table', map { ( '-t', $_ ) } 100, q{}, "a\tb", 2, q{}, q{} ),
  "  N  Name\n100  a\\x09b\n  2\n", 'a table aligns, drops an empty column and trails no space';

SKIP: {
    skip 'no bash', 1 if !have_program('bash');
    my @words = ( 'plain', q{}, q{it's}, 'a b', '$HOME', "tab\t'\\1", "\xffa" );
    my $line  = output_of( $plumbing, '--action=quote', map { ( '-t', $_ ) } @words );
    is output_of( 'bash', '-c', "printf '%s|' $line" ), join( q{|}, @words, q{} ),
      'a shell reads a quoted command line back as the same words';
}

done_testing;
