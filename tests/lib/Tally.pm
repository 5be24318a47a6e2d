package Tally;

# Running commands from tests. Loading this module moves the test into a scratch folder of its own
# and puts the built commands first on PATH.

use strict;
use warnings;
use Carp qw(croak);
use Cwd qw(abs_path);
use Exporter qw(import);
use File::Basename qw(dirname);
use File::Temp qw(tempdir);
use POSIX qw(_exit);

our @EXPORT_OK = qw(source_path build_path workload helper run tally output_of slurp spew
  have_program is_sanitized parse_csv csv_rows);

my $TIME_LIMIT_S = 300;
my $source       = abs_path( dirname(__FILE__) . '/../..' );
my $build        = $ENV{TALLY_BUILD} // "$source/build";
my $scratch      = tempdir( 'tally-test-XXXXXX', TMPDIR => 1, CLEANUP => 1 );
my $captures     = tempdir( 'tally-test-XXXXXX', TMPDIR => 1, CLEANUP => 1 );
chdir $scratch or croak "cannot enter $scratch: $!";
$ENV{PATH} = "$build/bin:$ENV{PATH}";    ## no critic (RequireLocalizedPunctuationVars)
END { chdir q{/} }

sub source_path  { my ($path) = @_; return "$source/$path" }
sub build_path   { my ($path) = @_; return "$build/$path" }
sub workload     { my ($name) = @_; return "$build/tests/workloads/$name" }
sub helper       { my ($name) = @_; return "$build/tests/helpers/$name" }
sub is_sanitized { return !!$ENV{TALLY_SANITIZED} }

sub have_program {
    my ($name) = @_;
    return scalar grep { -f "$_/$name" && -x _ } split /:/, $ENV{PATH};
}

sub slurp {
    my ($path) = @_;
    open my $file, '<:raw', $path or croak "cannot read $path: $!";
    my $bytes = do { local $/ = undef; <$file> };
    close $file or croak "cannot read $path: $!";
    return $bytes // q{};
}

sub spew {
    my ( $path, @bytes ) = @_;
    open my $file, '>:raw', $path or croak "cannot write $path: $!";
    print {$file} @bytes or croak "cannot write $path: $!";
    close $file          or croak "cannot write $path: $!";
    return $path;
}

# run([{ stdin => PATH },] PROGRAM, ARGUMENT...) gives { exit, out, err }. After signal N, exit is
# -N, so that a crash is never mistaken for a status. A sanitizer's report ends the test.
sub run {
    my @command = @_;
    my %options = ref $command[0] ? %{ shift @command } : ();
    my $pid     = fork // croak "cannot fork: $!";
    if ( !$pid ) {
        open STDIN,  '<', $options{stdin} // '/dev/null' or _exit(126);
        open STDOUT, '>', "$captures/out"                or _exit(126);
        open STDERR, '>', "$captures/err"                or _exit(126);
        alarm $TIME_LIMIT_S;
        exec { $command[0] } @command or _exit(127);
    }
    waitpid $pid, 0;
    my $exit   = $? & 127 ? -( $? & 127 ) : $? >> 8;
    my $result = { exit => $exit, out => slurp("$captures/out"), err => slurp("$captures/err") };
    croak "@command: $result->{err}" if $result->{err} =~ /ERROR: \w+Sanitizer|: runtime error: /;
    return $result;
}

sub tally {
    my @arguments = @_;
    my @options   = ref $arguments[0] ? shift @arguments : ();
    return run( @options, "$build/bin/tally", @arguments );
}

# The standard output of a command that has to succeed.
sub output_of {
    my @command = @_;
    my $result  = run(@command);
    croak "@command exited with $result->{exit}: $result->{err}" if $result->{exit};
    return $result->{out};
}

# CSV text as a list of rows, each a reference to its cells.
sub parse_csv {
    my ( $text, $separator ) = @_;
    $separator //= q{,};
    my ( @rows, @cells );
    while ( $text =~ /\G(?:"((?:[^"]++|"")*+)"|([^"$separator\r\n]*))($separator|\r?\n)/gc ) {
        my ( $quoted, $plain, $end ) = ( $1, $2, $3 );
        push @cells, $plain // $quoted =~ s/""/"/gr;
        push @rows, [ splice @cells ] if $end ne $separator;
    }
    croak 'malformed CSV at byte ' . ( pos $text // 0 ) if ( pos $text // 0 ) != length $text;
    return @rows;
}

# The rows of `tally csv ARGUMENT...`, each a hash by column name.
sub csv_rows {
    my @arguments = @_;
    my $result    = tally( 'csv', @arguments );
    croak "tally csv @arguments: $result->{err}" if $result->{exit} != 0 && $result->{exit} != 3;
    my ( $header, @rows ) = parse_csv( $result->{out} );
    my @named;
    for my $cells (@rows) {
        push @named, { map { $header->[$_] => $cells->[$_] } 0 .. $#{$header} };
    }
    return @named;
}

1;
