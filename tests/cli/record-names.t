# Names in live recordings: lines, stripped and damaged binaries, PLT stubs and JIT code.
use strict;
use warnings;
use Binaries   qw(addr2line build_frameless need_programs);
use File::Path qw(make_path);
use List::Util qw(uniq);
use Recorder   qw(recorded why_not_recording);
use Stacks     qw(samples_like stacks_of);
use Tally      qw(csv_rows have_program output_of slurp spew tally);
use Test::More;

need_programs(qw(cc addr2line objcopy readelf));
my $refusal = why_not_recording('task-clock');
plan skip_all => $refusal if $refusal;

my @sampling = qw(-e task-clock:u -F 999);

sub own_rows {
    my ( $file, $program ) = @_;
    return grep { $_->{module} =~ /\b\Q$program\E$/ && $_->{function} !~ /\@plt/ } csv_rows($file);
}

for my $compiler (qw(gcc clang)) {
  SKIP: {
        skip "needs $compiler", 2 if !have_program($compiler);
        my $program = build_frameless( 'lined', $compiler, '-gdwarf-4' );
        recorded( 'a.tally', @sampling, '--lines', $program, 'calls', 200 );
        my @rows   = grep { $_->{line} } own_rows( 'a.tally', 'lined' );
        my @judged = addr2line( 'addr2line', $program, [ map { hex $_->{offset} } @rows ] );
        is_deeply [ map { "$_->{function} $_->{file}:$_->{line}" } @rows ],
          [ map { s/\t.*//r } @judged ],
          "each sample's line from $compiler is that of addr2line -i";
        ok samples_like( stacks_of('a.tally'), qr/;leaf_work;stir_\[i\]$/ ),
          'and the inlined call is a frame of its own';
    }
}

subtest 'a stripped program' => sub {
    make_path('vault');
    my $program = build_frameless( 'shipped', 'cc' );
    output_of( 'objcopy', '--only-keep-debug', $program, 'vault/shipped.debug' );
    output_of( 'objcopy', '--strip-all', $program );
    recorded( 'a.tally', @sampling, $program, 'calls', 200 );
    is_deeply [ uniq map { $_->{function} } own_rows( 'a.tally', 'shipped' ) ], [q{}],
      'is recorded without names';

    build_frameless( 'shipped', 'cc', '-Dleaf_work=never_ran' );
    like tally(qw(symbolize a.tally -o b.tally))->{err}, qr/shipped .*refused/,
      'a rebuild is refused';
    is_deeply [ uniq map { $_->{function} } own_rows( 'b.tally', 'shipped' ) ], [q{}],
      'and lends no name';

    unlink $program;
    output_of(qw(tally symbolize a.tally --debug-dir vault -o c.tally));
    ok samples_like( stacks_of('c.tally'), qr/;leaf_work;stir_\[i\]$/ ), 'its debug file names it';
    is scalar( grep { $_->{function} eq 'leaf_work' && !$_->{line} } csv_rows('c.tally') ), 0,
      'with lines';
};

# A breakpoint puts a sample exactly on the stub, where a timer seldom does.
SKIP: {
    skip 'needs objdump', 1 if !have_program('objdump');
    my $program = build_frameless( 'stubbed', 'cc', '-no-pie' );
    my ($stub)  = output_of( 'objdump', '-d', $program ) =~ /^0*(\w+) <qsort\@plt>:/m;
    my $event   = 'mem:0x' . ( $stub // 0 ) . ':x';
    my $reason  = why_not_recording($event);
    skip $reason, 1 if $reason;
    recorded( 'a.tally', '-e', $event, qw(--call-graph dwarf), $program, 'calls', 1 );
    my $stacks = stacks_of('a.tally');
    is samples_like( $stacks, qr/;main;outer;aligned;middle;leaf_work;qsort\@plt$/ ),
      samples_like($stacks) || -1, 'a PLT stub is named, and has its callers';
}

# The loader reads no section, so the program still runs with any of these turned to noise.
my $sound    = slurp( build_frameless( 'sound', 'cc' ) );
my %sections = map { /\] (\S+) +\w+ +\w+ (\w+) (\w+)/ ? ( $1 => [ hex $2, hex $3 ] ) : () }
  split /\n/, output_of(qw(readelf -SW sound));
my ($table) = output_of(qw(readelf -h sound)) =~ /Start of section headers: +(\d+)/;
$sections{'section table'} = [ $table, length($sound) - $table ];
my %is_symbol = map { $_ => 1 } output_of(qw(nm sound)) =~ / (\S+)$/mg;
srand 1;
for my $part ( qw(.symtab .debug_info .debug_abbrev .debug_line .eh_frame), 'section table' ) {
    my ( $start, $size ) = @{ $sections{$part} };
    my $bytes = $sound;
    substr $bytes, $start, $size, pack 'C*', map { rand 256 } 1 .. $size;
    chmod 0755, spew( 'damaged', $bytes );
    my @unwinding = output_of(qw(uname -m)) =~ /x86_64|aarch64/ ? qw(--call-graph dwarf) : ();
    recorded( 'a.tally', @sampling, @unwinding, qw(--lines ./damaged calls 60) );
    my @names = map  { $_->{function} } own_rows( 'a.tally', 'damaged' );
    my @wrong = grep { $_ ne q{} && !$is_symbol{$_} && index( $sound, "\0$_\0" ) < 0 } @names;
    is_deeply [ @names > 0, tally(qw(verify a.tally))->{exit}, @wrong ], [ 1, 0 ],
      "noise in its $part costs a program only names";
}

subtest 'node' => sub {
    plan skip_all => 'needs node' if !have_program('node');
    spew( 'job.js', <<'END' );
function churn(n) { let s = 0; for (let i = 0; i < n; i++) s = (s * 31 + i) | 0; return s; }
function busy(ms) { for (const t = process.cpuUsage(); process.cpuUsage(t).user < ms * 1000;) churn(1e6); }
busy(200);
eval('(function late() { let s = 0; for (let i = 0; i < 2e8; i++) s = (s * 17 + i) | 0; return s; })()');
console.log(process.pid);
END
    my ($pid) = recorded( 'a.tally', @sampling, qw(node --perf-basic-prof job.js) ) =~ /(\d+)/;
    unlink "/tmp/perf-$pid.map";
    my $stacks = stacks_of('a.tally');
    ok samples_like( $stacks, qr/\b(churn|busy) \S*job\.js:[^;]*_\[j\]$/ ),
      'compiled code is named';
    ok samples_like( $stacks, qr/\blate [^;]*_\[j\]$/ ), 'and so is code that was compiled later';
};

done_testing;
