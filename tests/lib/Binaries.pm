package Binaries;

# Building small programs, and asking binutils and tally about their addresses.

use strict;
use warnings;
use Carp     qw(croak);
use Exporter qw(import);
use Tally    qw(have_program helper output_of run source_path spew);
use Test::More;

our @EXPORT_OK = qw(need_programs build_frameless can_build build_id symbols instructions look_up
  addr2line);

sub need_programs {
    my @names   = @_;
    my @missing = grep { !have_program($_) } @names;
    plan skip_all => "needs @missing" if @missing;
    return;
}

# build_frameless(OUTPUT, COMPILER, FLAG...) compiles tests/workloads/frameless.c.
sub build_frameless {
    my ( $output, $compiler, @flags ) = @_;
    output_of( $compiler, qw(-D_GNU_SOURCE -O2 -g -pthread),
        '-Wl,--build-id', @flags, '-o', $output, source_path('tests/workloads/frameless.c') );
    return "./$output";
}

sub can_build {
    my ( $compiler, @flags ) = @_;
    my $source = spew( 'probe.c', "int main(void) { return 0; }\n" );
    return run( $compiler, @flags, '-o', 'probe', $source )->{exit} == 0;
}

sub build_id {
    my ($binary) = @_;
    my ($id)     = output_of( 'readelf', '-n', $binary ) =~ /Build ID: (\w+)/
      or croak "$binary has no build ID";
    return $id;
}

# By name, each sized function's { start, size }.
sub symbols {
    my ($binary) = @_;
    my %symbols;
    for ( split /\n/, output_of( 'nm', '-S', $binary ) ) {
        my ( $start, $size, $name ) = /^(\w+) (\w+) [TtW] (\S+)$/ or next;
        $symbols{$name} = { start => hex $start, size => hex $size };
    }
    return \%symbols;
}

# The address of every instruction of the named functions.
sub instructions {
    my ( $binary, @names ) = @_;
    my @functions = @{ symbols($binary) }{@names};
    my @addresses =
      map { hex } output_of( 'objdump', '-d', '--no-show-raw-insn', $binary ) =~ /^ +(\w+):\t/mg;
    return grep {
        my $at = $_;
        grep { $_ && $at >= $_->{start} && $at < $_->{start} + $_->{size} } @functions
    } @addresses;
}

sub address_file {
    my ($addresses) = @_;
    return spew( 'addresses', map { sprintf "0x%x\n", $_ } @{$addresses} );
}

# The lines of tests/helpers/name_addresses.c.
sub look_up {
    my ( $what, $binary, $addresses, @folders ) = @_;
    my $input = { stdin => address_file($addresses) };
    return split /\n/, output_of( $input, helper('name_addresses'), $what, $binary, @folders );
}

# What a program like addr2line says, in the form of look_up('lines', ...).
sub addr2line {
    my ( $program, $binary, $addresses ) = @_;
    my $text =
      output_of( { stdin => address_file($addresses) }, $program, qw(-a -i -f -e), $binary );
    $text =~ s/ \(discriminator \d+\)//g;
    $text =~ s/:\?$/:0/mg;
    $text =~ s/^\?\?/?/mg;
    my ( undef, @answers ) = split /^0x\w+\n/m, $text;
    return map { s/(.*)\n(.*)\n/$1 $2\t/gr =~ s/\t\z//r } @answers;
}

1;
