#!/usr/bin/env perl
# seeds.pl BUILD   writes each target's first inputs, and the words of its language, in BUILD/seeds

use strict;
use warnings;
use File::Basename qw(basename);
use File::Copy     qw(copy);
use File::Path     qw(make_path remove_tree);
use PerfData;

my $top = "$ARGV[0]/seeds";

sub write_file {
    my ( $name, $bytes ) = @_;
    open my $file, '>:raw', "$top/$name" or die "$top/$name: $!\n";
    print {$file} $bytes or die "$top/$name: $!\n";
    close $file          or die "$top/$name: $!\n";
    return;
}

sub write_seeds {
    my ( $target, @seeds ) = @_;
    write_file( "$target/$_", $seeds[$_] ) for 0 .. $#seeds;
    return;
}

sub write_words {
    my ( $target, @words ) = @_;
    return write_file( "$target.dict", join q{}, map { qq{"$_"\n} } @words );
}

my ( $KERNEL, $CODE ) = ( 0xffff_ffff << 32, 0x40_0000 );

sub add_processes {
    my ($file) = @_;
    my $id     = pack 'C x3 a20', 20, 'a build ID';
    $file->comm( time => 1, name => 'demo', misc => 1 << 13 );
    $file->mmap( time => 2, start => $CODE, length => 0x4000, path => '/program' );
    $file->mmap( time => 2, start => 0x9000, length => 0x1000, path => $_ ) for '[vdso]', '//anon';
    $file->add_stamped( 1, $file->bytes( 'l l Q3', -1, 0, $KERNEL, 1 << 20, $KERNEL ) . $_,
        misc => 1 )
      for map { PerfData::padded($_) } '[kernel.kallsyms]_text', '/lib/a.ko';
    my $mapping = $file->bytes( 'L L Q3 a24 L L a8', 10, 11, 0x1000, 0x1000, 0, $id, 5, 2, '/lib' );
    $file->add_stamped( 10, $mapping, time => 3, misc => 2 | 1 << 14 );
    $file->add_stamped( $_, $file->bytes( 'L4 Q', 12, 10, 12, 11, 4 ), time => 4 ) for 7, 4;
    $file->add_stamped( 17, $file->bytes( 'Q L S S a8', $KERNEL - 64, 64, 1, 0, 'bpf' ),
        time => 5 );
    $file->add( 67, 1, $file->bytes( 'l a24 a12', -1, 'another', '/vmlinux' ) );
    $file->add( 65, 0, $file->bytes( 'Q a8',      2,  'a:b' ) );
    $file->add( 80, 0, $file->bytes( 'Q L L L L', 17, 1, 0, 0, 2 ) );
    return;
}

sub add_troubles {
    my ($file) = @_;
    $file->lost( time => 20, count => 7 );
    $file->throttle( time => 25 );
    $file->lost_samples( time => $_, count => 9 ) for 30, 0;
    $file->lost_samples( count => 2, misc => 1 << 15 );
    $file->add( 71, 0, $file->bytes( 'Q5', 8, 0, 0, 0, 0 ) );
    $file->{data} .= 'AUX data';
    return;
}

# Each kind of sample: its attr, and the template and values of its tail.
my @SAMPLES = (
    [ {}, q{} ],
    [ { more => 0x20 }, 'Q7', 6, -128, $KERNEL + 9, -512, $CODE + 0x1200, $CODE + 0x1300, 0x1010 ],
    [
        { more => 0x10, read_format => 0x1f, flag_bits => [1] },
        'Q9', 2, 5, 5, 10, 100, 0, 3, 101, 0
    ],
    [ { more => 0x4c00, branch_type => 1 << 17 }, 'L a4 Q6', 4, 'abcd', 1, 0, 7, 8, 9, 55 ],
    [
        { more => 0x3020, regs_user => 0x1c0 },
        'Q14', 0, 2, 0x7010, 0x7000, $CODE + 0x1200,
        56, ( map { $CODE + 0x1100 + 0x40 * $_ } 1 .. 7 ), 56
    ],
    [
        { more => 0x400, name => 'offcpu-time', config => 10 },
        'L3 Q4 x4', 44, 10, 11, 5, 2, -512, 1
    ],
);

sub sampled {
    my ( $kind, @form ) = @_;
    my ( $attr, @tail ) = @{$kind};
    my @events = ( { name => 'a', period => 10, %{$attr} }, { type => 2, name => 'b', %{$attr} } );
    my $file   = PerfData->new( events => \@events, arch => 'x86_64', @form );
    add_processes($file);
    for my $time ( 10, 40, 30, 3e9, 50 ) {
        $file->sample( time => $time, ip => $CODE + 0x1200, tail => $file->bytes(@tail) );
        $file->end_round;
    }
    add_troubles($file);
    return $file;
}

sub counted {
    my $file = PerfData->new( events => [ { name => 'clock', config => 1, period => 0 } ] );
    $file->add( 75, 0, $file->bytes('Q') );
    $file->add( 78, 0, $file->bytes( 'Q Q a8',     0,  100, 'msec' ) );
    $file->add( 78, 0, $file->bytes( 'Q Q d',      1,  100, 1e-6 ) );
    $file->add( 80, 0, $file->bytes( 'Q L L L a4', 16, 1,   1, 4, 'sw' ) );
    $file->add( 78, 0, $file->bytes( 'Q Q a8',     2,  100, 'named' ) );
    $file->add( 80, 0, $file->bytes( 'Q L L Q Q',  29, 1,   1, 1e18, 5 ) );
    for my $round ( 0, 1 ) {
        $file->add( 76, 0, $file->bytes( 'Q L L Q3', 100, 0, 0, ( 50 << $round ) x 3 ) );
        $file->add( 77, 0, $file->bytes( 'Q Q', $round, 100 << $round ) );
    }
    return $file;
}

sub compressed {
    my ($type) = @_;
    my $file = sampled( $SAMPLES[1] );
    $file->compress( $type, 400 );
    return $file;
}

remove_tree($top);
make_path( map { "$top/$_" } qw(reader perf_data perf_stat events) );

system( "$ARGV[0]/tests/fuzz/random_seeds", "$top/reader" ) == 0 or die "random_seeds failed\n";
for my $path ( grep { -s $_ <= 8192 } glob 'testdata/*.tally testdata/*/*.tally' ) {
    copy( $path, "$top/reader/" . basename($path) ) or die "$path: $!\n";
}

write_seeds(
    perf_data => map { ( $_->file_bytes, $_->pipe_bytes ) } ( map { sampled($_) } @SAMPLES ),
    sampled( $SAMPLES[1], big_endian => 1, long_size => 4, attr_size => 64 ),
    sampled( $SAMPLES[4], arch => 'aarch64' ),
    counted(), compressed(81), compressed(83)
);

my $COUNTS = <<'END';
# started on Thu Feb 29 13:05:09 2024

10.66,msec,task-clock,10662669,100.00,0.921,CPUs utilized
123456789012,,cpu/event=0x3c,umask=0x1/,5331334,50.00,,
,,,,,0.25,stalled cycles per insn
<not counted>,,branches,0,0.00,,
<not supported>,,cycles:u,0,100.00,,
END
write_seeds(
    perf_stat => $COUNTS x 2,
    $COUNTS =~ tr/,./;,/r,
    $COUNTS =~ tr/./,/r,
    $COUNTS =~ s/(.+)/"$1"\r/gr,
    "\xff\xfe" . $COUNTS =~ tr/,/\t/r =~ s/(.)/$1\0/gsr,
"1.0,CPU0,5,,a,9,100.00\n1.0,CPU1,6,,a,9,100.00\n2.0,CPU0,7,,a,9,90.00\nsummary,CPU0,12,,a,9,95\n",
    "S0-D0-C0,2,5.25,Joules,power/pkg/,/group,1.42%,9,100.00\nx y-11,6,,a,9,100.00\n",
    "\"1,076\",,a\n1.2E+11,ns,duration_time,9,100\n7,page-faults\n",
);
write_words(
    perf_stat => '<not counted>',
    '<not supported>', '# started on ',
    qw(CPU S0 N0 summary msec ns user_time system_time 100.00 E+ 18446744073709551615)
);

my @EVENT_LISTS = split /\n/, <<'END';
L1-dcache-load-misses,r0xc0:u
sched:*:k,probe_app:tick,syscalls:*/name=a/
imc/config=4/,power/energy-pkg/,software/config=1/
cpu/event=0xa8,umask=1,inv,cmask=2,config2=1/k,cpu/future=1/
mem-loads,cpu/ldlat=30,per-unit,umask=2/,cpu/r1a8,cycles,mem-loads/
mem:4096/8:w:u,mem:0x10/1:r/period=5/
faults/period=100M/,cs/freq=99,name='a,b'/:ppD
{cycles,mem-stores,task-clock}:S,{slots,cycles/name=c/}
cpu_atom/cycles/,{cpu_core/cycles/,cpu_atom/cycles/}
END

# The length chooses the machine, so each list comes in four.
write_seeds( events => map { ( $_, "$_ ", "$_  ", "$_   " ) } @EVENT_LISTS );
write_words(
    events => qw(config1= config2= future cpu_core software armv8_cortex_a55 LLC dTLB
      prefetch duration_time 0xffffffffffffffff 18446744073709551615)
);
