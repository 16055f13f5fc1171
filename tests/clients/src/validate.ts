// Usage: validate.js URL. Prints what an OpenAPI validator makes of the document there.
import { Validator } from "@seriousme/openapi-schema-validator";

const validator = new Validator();
const result = await validator.validate((await (await fetch(process.argv[2])).json()) as Record<string, unknown>);
validator.resolveRefs();
console.log(JSON.stringify({ version: validator.version, ...result }));
