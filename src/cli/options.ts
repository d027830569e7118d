import { InvalidArgumentError, Option } from 'commander';

export function numberFrom(low: number, high: number): (value: string) => number {
  return (value) => {
    const number = value.trim() === '' ? Number.NaN : Number(value);
    if (!(number >= low && number <= high)) throw new InvalidArgumentError(`Expected a number from ${low} to ${high}.`);
    return number;
  };
}

export function integerFrom(low: number): (value: string) => number {
  return (value) => {
    if (!/^\d{1,15}$/.test(value) || Number(value) < low)
      throw new InvalidArgumentError(`Expected a whole number, ${low} or more.`);
    return Number(value);
  };
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function deviceOption(): Option {
  return new Option('--device <NAME>', 'cpu (default), cuda, cuda:N or mps');
}

export function threadsOption(): Option {
  return new Option('--threads <N>', "the network's threads (default: all cores)").argParser(integerFrom(1));
}

export function readerOption(): Option {
  const forms =
    'a shipped or trained reader, tesseract, a HATFormer folder or hf:owner/repo, or a command with {image}';
  return new Option('--reader <READER>', `${forms} (default: reader)`);
}
