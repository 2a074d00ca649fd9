// What the build turns into strings.

declare module 'pleach:worker' {
  const source: string;
  export default source;
}

declare module '*.css' {
  const text: string;
  export default text;
}

declare module '*.svg' {
  const text: string;
  export default text;
}
