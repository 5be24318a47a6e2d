#!/usr/bin/env perl
use strict;
use warnings;
use JSON::PP qw(decode_json);
use Recording qw(recording);
use Tally qw(run output_of);
use Test::More;

my $libc = { module => '/lib/libc.so.6', build_id => 'abcd' };
my $file = recording(
    'a.tally',
    {
        command       => [ 'prog',  'a b' ],
        labels        => { commit => '1a2b' },
        facts         => { host   => 'box', kernel => "6.1\e[0m" },
        notes         => { kernel => 'the kernel was left out' },
        chunk_rows    => 2,
        segment_bytes => 1,
        events        => [ { name => 'page-faults', period => 10, exclude_kernel => 1 } ],
        samples       => [
            { stack => [ 'main', { %{$libc}, function => 'read' } ], repeat => 3 },
            { stack => [ 'main', $libc ] }
        ]
    },
    { exit_code => 139, signal => 11 }
);

my @lines = split /\n/, output_of( 'tally', 'info', $file );
is scalar @lines, 3, 'an archive has a heading and a line for each run';
like $lines[1], qr/^ +1  2023-11-14T22:13:20Z  complete .* 4  box +commit=1a2b  prog 'a b'$/,
  'with its start, status, samples, host, labels and command';
like $lines[2], qr/failed \(signal 11\)/, 'and how it failed';
like run( 'sh', '-c', 'cat a.tally | tally info -' )->{out}, qr/\Arun +started/, 'also from a pipe';

my $text = output_of( 'tally', 'info', $file, '--run', 1 );
like $text, qr/^  kernel +6\.1\\x1b\[0m$/m,                   'one run shows its facts, as text';
like $text, qr/sample_period=10 flags=\(exclude_kernel\)/,    'its attrs';
like $text, qr{^ +4 +75\.0%  abcd +/lib/libc\.so\.6$}m,       'its modules, across segments';
like $text, qr/the kernel was left out/,                      'and its notes';
is scalar( () = output_of( 'tally', 'info', '-v', $file ) =~ /^Run \d$/gm ), 2, '-v shows each run';

my $run = decode_json( output_of( 'tally', 'info', '--json', $file ) )->{runs}[0];
cmp_ok $run->{segments}, '>', 1, 'JSON counts the segments';
is_deeply [ map { [ @{$_}{qw(path build_id samples named_samples)} ] } @{ $run->{modules} } ],
  [ [ '/lib/libc.so.6', 'abcd', 4, 3 ], [ '/bin/prog', undef, 0, 0 ] ], 'and lists the modules';
is $run->{events}[0]{granted}{sample_period}, 10, 'and the attrs';

done_testing;
