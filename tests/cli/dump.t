#!/usr/bin/env perl
use strict;
use warnings;
use Encode qw(encode_utf8);
use JSON::PP qw(decode_json);
use Recording qw(recording);
use Tally qw(tally output_of);
use Test::More;

sub lines_of {
    my ($run) = @_;
    return split /\n/, tally( 'dump', recording( 'a.tally', $run ) )->{out};
}

subtest 'entries come once, before their first use' => sub {
    my @lines = lines_of( { samples => [ { stack => 'main;_Z1fv', repeat => 2 }, { cpu => undef } ] } );
    is join( q{ }, map { decode_json($_)->{type} } @lines ),
      'run segment thread module location stack location stack sample sample sample checkpoint end',
      'the order of the lines';
    is $lines[6],
      '{"type":"location","id":2,"module":1,"offset":"0x1010","function":"_Z1fv",'
      . '"file":"","line":0,"flags":[]}', 'a name stays mangled';
    is $lines[7], '{"type":"stack","id":2,"parent":1,"location":2}', 'a stack names its parent';
    is $lines[10],
      '{"type":"sample","event":0,"time_ns":3000000,"thread":1,"period":1,"stack":1,'
      . '"address":"0x1000"}', 'what a sample lacks is left out';
};

subtest 'any bytes can be had back' => sub {
    my @names = ( join( q{}, map { chr } 1 .. 255 ),
        'a\x41\\\\x', "\xc5\xbc\xf0\x9f\x90\xa2", "\xed\xa0\x80\xc0\x80\xe2\x82" );
    my ($line) = lines_of( { command => \@names } );
    like $line, qr/\A[ -~]+\z/,             'the line is ASCII';
    like $line, qr/"\\u017c\\ud83d\\udc22"/, 'UTF-8 is taken as such';
    is_deeply [ map { encode_utf8($_) =~ s/\\x(..)/chr hex $1/ger } @{ decode_json($line)->{command} } ],
      \@names, 'and undoing the escapes gives the original';
};

subtest 'no number is left for a parser to round' => sub {
    my @lines = lines_of(
        {
            samples => [
                { period => '9007199254740991', time_ns => '-9007199254740991' },
                { period => '9007199254740992', time_ns => '-9007199254740992' }
            ]
        }
    );
    my @samples = grep { /"type":"sample"/ } @lines;
    like $samples[0], qr/:-9007199254740991,.*:9007199254740991,/, 'below 2^53 it is a number';
    like $samples[1], qr/:"-9007199254740992",.*:"9007199254740992",/, 'from there on a string';
};

subtest 'what is missing is part of the dump' => sub {
    my @lines = lines_of( { status => 'cut', samples => [ { skip => 4 }, {} ] } );
    my %last  = map { $_->{type} => $_ } map { decode_json($_) } @lines;
    is_deeply [ @{ $last{skipped} }{qw(samples sampled)} ], [ 4, 4 ], 'samples that damage took';
    is_deeply [ @{ $last{problem} }{qw(status offset)} ], [ 'incomplete', -s 'a.tally' ],
      'the place where the file stops';
    is_deeply [ map { $last{end}{$_}[0]{samples} } qw(recorded readable) ], [ 5, 1 ], 'and the sums';
    is tally(qw(dump a.tally))->{exit}, 3, 'with exit code 3';
};

done_testing;
